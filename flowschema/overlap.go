package flowschema

import "slices"

// bestOverlap returns the most convincing request that both schemas match, or nil.
func (a *analyzer) bestOverlap(schema, other *rankedSchema) *Request {
	for _, r := range requestClasses() {
		for id := schema.first; id < schema.end; id++ {
			for otherID := other.first; otherID < other.end && a.spend(len(a.rules[id].resources)+len(a.rules[id].paths)); otherID++ {
				if request := a.ruleOverlap(&a.rules[id], &a.rules[otherID], r); request != nil {
					return request
				}
			}
		}
	}
	return nil
}

func (a *analyzer) ruleOverlap(rule, other *compiledRule, r requestClass) *Request {
	for _, isResource := range []bool{true, false} {
		for _, c := range rule.clauses(isResource) {
			if request := a.overlap(rule, &c, other, isResource, r); request != nil {
				return request
			}
		}
	}
	return nil
}

// overlap returns a request of the class that one clause of a rule and the other
// rule both match, or nil.
func (a *analyzer) overlap(rule *compiledRule, c *clause, other *compiledRule, isResource bool, r requestClass) *Request {
	var senders []value
	for _, otherClause := range other.clauses(isResource) {
		if !a.spend(stepsPerClause) {
			return nil
		}
		common, ok := a.commonClause(c, &otherClause, isResource)
		if !ok {
			continue
		}
		if senders == nil {
			if senders = a.commonSender(rule, other, r.senders); senders == nil {
				return nil
			}
		}
		var request *Request
		if a.anyBox(senders, &common, isResource, r.served, func(b box) bool { request = b.sample(); return true }) {
			return request
		}
	}
	return nil
}

// commonSender returns one sender that both rules match, or none.
func (a *analyzer) commonSender(x, y *compiledRule, class senderClass) []value {
	pairs := []struct {
		senders []value
		other   *compiledRule
	}{{a.senders(x, class), y}, {a.senders(y, class), x}}
	for _, p := range pairs {
		if i := slices.IndexFunc(p.senders, func(s value) bool { return p.other.hasSender(s.name, s.groups) }); i >= 0 {
			return p.senders[i : i+1]
		}
	}
	// Failing that, a sender of one rule joins a group of the other.
	for _, p := range pairs {
		i := slices.IndexFunc(p.senders, func(s value) bool { return class != ordinarySender || s.name != userAnonymous })
		j := slices.IndexFunc(p.other.groups.values, func(group string) bool {
			return class != ordinarySender || group != groupUnauthenticated && !isAccountGroup(group)
		})
		if i >= 0 && j >= 0 {
			return []value{p.senders[i].inGroup(p.other.groups.values[j])}
		}
	}
	return nil
}

// commonClause returns what both clauses cover, and whether that is anything.
func (a *analyzer) commonClause(x, y *clause, isResource bool) (common clause, ok bool) {
	if common.verbs = a.intersect(x.verbs, y.verbs); common.verbs.isEmpty() {
		return common, false
	}
	if !isResource {
		// Of two prefixes that overlap, the longer is what they have in common.
		common.urls = set{any: x.urls.any && y.urls.any, values: slices.Concat(
			a.filter(x.urls.values, y.urls.hasPath), a.filter(y.urls.values, x.urls.hasPath),
		)}
		return common, !common.urls.isEmpty()
	}
	common.apiGroups = a.intersect(x.apiGroups, y.apiGroups)
	common.resources = a.intersect(x.resources, y.resources)
	common.namespaces = a.intersect(x.namespaces, y.namespaces)
	common.clusterScope = x.clusterScope && y.clusterScope
	return common, !common.apiGroups.isEmpty() && !common.resources.isEmpty() && (common.clusterScope || !common.namespaces.isEmpty())
}

func (a *analyzer) intersect(x, y set) set {
	switch {
	case x.any:
		return y
	case y.any:
		return x
	case len(x.values) > len(y.values):
		x, y = y, x
	}
	return set{values: a.filter(x.values, y.has)}
}

func (a *analyzer) filter(values []string, wanted func(string) bool) []string {
	a.spend(2 * len(values))
	var kept []string
	for _, value := range values {
		if wanted(value) {
			kept = append(kept, value)
		}
	}
	return kept
}
