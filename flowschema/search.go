package flowschema

import "slices"

// The costs, in steps, of comparing two clauses, of building or parsing one value,
// and of asking the matcher.
const (
	stepsPerClause = 5
	stepsPerValue  = 20
	stepsPerMatch  = 30
)

// box is a set of requests: every combination of one value from each side.
type box struct {
	isResource bool
	sides      [sideCount][]value
}

type side int

const (
	senderSide side = iota
	verbSide
	targetSide // resources or paths
	// Only a box of resource requests has the rest.
	apiGroupSide
	namespaceSide
	sideCount
)

// value is one entry of a side. Only a sender has groups.
type value struct {
	name   string
	groups []string
}

func (b *box) usedSides() side {
	if b.isResource {
		return sideCount
	}
	return apiGroupSide
}

func (b *box) isEmpty() bool {
	return slices.ContainsFunc(b.sides[:b.usedSides()], func(values []value) bool { return len(values) == 0 })
}

// corner returns the box's first request, with only what matching reads.
func (b *box) corner() Request {
	sender := b.sides[senderSide][0]
	r := Request{User: sender.name, Groups: sender.groups, IsResource: b.isResource, Verb: b.sides[verbSide][0].name}
	if !b.isResource {
		r.Path = b.sides[targetSide][0].name
		return r
	}
	r.APIGroup, r.Namespace = b.sides[apiGroupSide][0].name, b.sides[namespaceSide][0].name
	r.setResource(b.sides[targetSide][0].name)
	return r
}

// sample returns the corner in full, sharing nothing with the box.
func (b *box) sample() *Request {
	corner := b.corner()
	r := corner
	if r.IsResource {
		r = resourceRequest(r.Verb, r.APIGroup, r.Namespace, r.resourceEntry())
	}
	r.User, r.Groups = corner.User, slices.Clone(corner.Groups)
	return &r
}

// findWin returns a request of the class that the schema wins. If there is none,
// the rivals cover all that it matches there.
func (a *analyzer) findWin(schema *rankedSchema, r requestClass) (*Request, rivals) {
	rules := a.rules[schema.first:schema.end]
	if schema.name == CatchAll {
		rules = slices.Concat(rules, a.rules[len(a.rules)-1:])
	}
	s := search{analyzer: a, schema: schema, rivals: rivals{}}
	for i := range rules {
		senders := a.senders(&rules[i], r.senders)
		for _, isResource := range []bool{true, false} {
			for _, c := range rules[i].clauses(isResource) {
				if a.anyBox(senders, &c, isResource, r.served, s.winsIn) {
					return s.proof, nil
				}
			}
		}
	}
	return nil, s.rivals
}

type search struct {
	*analyzer
	schema *rankedSchema
	rivals rivals
	proof  *Request
}

// winsIn looks for a win in a box of requests that the schema matches. It asks the
// matcher about one corner. If a rival wins that, it cuts away all that the rival's
// clause covers, which leaves at most one smaller box for each side, and goes on in
// those. It reorders the values within each side.
func (s *search) winsIn(b box) bool {
	if !s.spend(stepsPerMatch) {
		return false
	}
	corner := b.corner()
	id, work := s.firstMatch(&corner)
	s.spend(work)
	rival := &s.rules[id]
	if rival.schema == s.schema {
		s.proof = b.sample()
		return true
	}
	s.rivals[rival.schema] = true
	covering := rival.clauseFor(&corner)
	for side := range b.usedSides() {
		values := b.sides[side]
		s.spend(len(values))
		covered := partition(values, func(v value) bool { return rival.covers(covering, b.isResource, side, v) })
		if covered < len(values) {
			b.sides[side] = values[covered:]
			if s.winsIn(b) {
				return true
			}
		}
		b.sides[side] = values[:covered]
	}
	return false
}

func (r *compiledRule) covers(c *clause, isResource bool, side side, v value) bool {
	switch {
	case side == senderSide:
		return r.hasSender(v.name, v.groups)
	case side == verbSide:
		return c.verbs.has(v.name)
	case side == apiGroupSide:
		return c.apiGroups.has(v.name)
	case side == namespaceSide:
		return c.hasNamespace(v.name)
	case isResource:
		return c.resources.has(v.name)
	}
	return c.urls.hasPath(v.name)
}

// partition moves the values that pass the test to the front, and counts them.
func partition(values []value, test func(value) bool) int {
	n := 0
	for i, v := range values {
		if test(v) {
			values[n], values[i] = v, values[n]
			n++
		}
	}
	return n
}
