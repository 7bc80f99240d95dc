package flowschema

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// tieFinder finds the earlier schemas of the same precedence that a schema
// overlaps with. It narrows the pairs down with the index, because thousands of
// schemas may have the default precedence.
type tieFinder struct {
	*analyzer
	// The sorted keys of two columns, for look-ups by prefix.
	users, urls []string
	// open are the rules that any user can match, if in the right group.
	open ruleIDs
	// nextLevel has, for each rule, the first after it of another priority level.
	nextLevel []int
	// peers is the first rule with the precedence of the schema last seen.
	peers int
}

func newTieFinder(a *analyzer) *tieFinder {
	t := &tieFinder{
		analyzer: a,
		users:    slices.Sorted(maps.Keys(a.index.senders.values)),
		urls:     slices.Sorted(maps.Keys(a.index.urls.values)),
	}
	for id := range a.rules {
		if a.rules[id].isOpen() {
			t.open = append(t.open, id)
		}
	}
	t.nextLevel = make([]int, len(a.rules))
	for id, next := len(a.rules)-1, len(a.rules); id >= 0; id-- {
		t.nextLevel[id] = next
		if id > 0 && a.rules[id-1].schema.level != a.rules[id].schema.level {
			next = id
		}
	}
	return t
}

func (r *compiledRule) isOpen() bool { return r.anyone || !r.groups.isEmpty() }

// findings must be given the schemas in their order.
func (t *tieFinder) findings(schema *rankedSchema) []Finding {
	for t.peers < schema.first && t.rules[t.peers].schema.precedence != schema.precedence {
		t.peers++
	}
	if t.peers == schema.first {
		return nil
	}
	tied := rivals{}
	for id := schema.first; id < schema.end; id++ {
		for _, isResource := range []bool{true, false} {
			for _, c := range t.rules[id].clauses(isResource) {
				t.addOverlapping(tied, &t.rules[id], &c, isResource)
			}
		}
	}
	var findings []Finding
	for i, other := range tied.sorted() {
		if i == MaxTies {
			findings[i-1].Message += "; it has more ties, which are not listed"
			break
		}
		request := t.bestOverlap(schema, other)
		findings = append(findings, Finding{
			Problem: Tied, Schema: schema.name, Field: "spec.matchingPrecedence", Others: []string{other.name}, Request: request,
			Message: fmt.Sprintf("%q also has precedence %d, and comes first only by name; both match %v", other.name, schema.precedence, request),
		})
	}
	return findings
}

// addOverlapping adds the first peers that overlap with one clause: one more than
// are listed, to know whether the list is whole.
func (t *tieFinder) addOverlapping(tied rivals, rule *compiledRule, c *clause, isResource bool) {
	if !t.spend(stepsPerClause) {
		return
	}
	unions, lists := t.candidates(rule, c, isResource), 1
	for _, u := range unions {
		lists += len(u)
	}
	for id, found := t.peers, 0; id < rule.schema.first && found <= MaxTies && t.spend(lists); {
		if next := skip(unions, id); next > id {
			id = next
			continue
		}
		other := &t.rules[id]
		if t.options.onlyTiesAcrossLevels && other.schema.level == rule.schema.level {
			id = t.nextLevel[id]
			continue
		}
		id++
		if tied[other.schema] || t.overlap(rule, c, other, isResource, requestClass{senders: anySender}) != nil {
			tied[other.schema] = true
			id, found = other.schema.end, found+1
		}
	}
}

// candidates returns unions that all hold every rule that overlaps with a clause.
func (t *tieFinder) candidates(rule *compiledRule, c *clause, isResource bool) []union {
	var unions []union
	narrow := func(x *column, s set, more ...ruleIDs) {
		if s.any {
			return
		}
		t.spend(len(s.values) + len(more))
		u := append(union{x.any}, more...)
		for _, value := range s.values {
			u = append(u, x.values[value])
		}
		// Most lists have no rule before this schema's.
		unions = append(unions, slices.DeleteFunc(u, func(ids ruleIDs) bool { return len(ids) == 0 || ids[0] >= rule.schema.first }))
	}
	x := &t.index
	if !rule.isOpen() {
		users, accounts := t.senderKeys(rule)
		narrow(&x.senders, users, append(accounts, t.open)...)
	}
	if !isResource {
		narrow(&x.urls, t.urlKeys(c.urls))
		narrow(&x.pathVerbs, c.verbs)
		return unions
	}
	if c.clusterScope {
		narrow(&x.namespaces, c.namespaces, x.clusterScope)
	} else {
		narrow(&x.namespaces, c.namespaces)
	}
	narrow(&x.resources, resourceKeys(c.resources))
	narrow(&x.apiGroups, c.apiGroups)
	narrow(&x.verbs, c.verbs)
	return unions
}

// senderKeys returns the named users that a rule matches, and the rules for all
// the accounts of its users' namespaces.
func (t *tieFinder) senderKeys(rule *compiledRule) (users set, accounts []ruleIDs) {
	users.values = slices.Clone(rule.users.values)
	for _, user := range rule.users.values {
		if namespace, _, ok := splitAccount(user); ok {
			accounts = append(accounts, t.index.accounts.values[namespace])
		}
	}
	for _, namespace := range rule.accounts.values {
		named, ok := fewWithPrefix(t.users, accountUser(namespace, ""))
		if !ok {
			return set{any: true}, nil
		}
		accounts = append(accounts, t.index.accounts.values[namespace])
		users.values = append(users.values, named...)
	}
	return users, accounts
}

// urlKeys returns the indexed URLs that are above or below one of these.
func (t *tieFinder) urlKeys(urls set) set {
	keys := set{any: urls.any}
	for _, url := range urls.values {
		below, ok := fewWithPrefix(t.urls, strings.TrimSuffix(url, "/")+"/")
		if !ok || !t.spend(len(url)) {
			return set{any: true}
		}
		keys.values = append(keys.values, below...)
		for n := 1; n <= len(url); n++ {
			if endsAtSegment(url, n) {
				keys.values = append(keys.values, url[:n])
			}
		}
	}
	return keys
}

// fewWithPrefix fails if there are many keys: so wide a pattern would cost more
// to look up than it rules out, and is better treated as "*".
func fewWithPrefix(sorted []string, prefix string) (keys []string, ok bool) {
	const few = 32
	start, _ := slices.BinarySearch(sorted, prefix)
	end := start
	for end < len(sorted) && end-start <= few && strings.HasPrefix(sorted[end], prefix) {
		end++
	}
	return sorted[start:end], end-start <= few
}
