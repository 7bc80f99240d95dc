package flowschema

// lookup is the search for the first rule that matches one request.
type lookup struct {
	*Matcher
	request *Request
	// best is the first matching rule so far, or len(rules).
	best int
	// work counts the lists and clauses consulted, for an analysis to keep to its budget.
	work int
}

// firstMatch returns the first rule that matches the request, or len(m.rules).
// It takes the sender's names one by one, so any number of groups needs no memory.
func (m *Matcher) firstMatch(request *Request) (id, work int) {
	x := &m.index
	l := lookup{Matcher: m, request: request, best: len(m.rules)}
	l.among(x.senders.values[request.User])
	if namespace, _, ok := splitAccount(request.User); ok {
		l.among(x.accounts.values[namespace])
	}
	for _, group := range request.Groups {
		l.among(x.groups.values[group])
	}
	l.among(x.senders.any)
	return l.best, l.work
}

// among searches rules that are known to cover the sender.
func (l *lookup) among(ids ruleIDs) {
	if len(ids) > shortList && ids[shortList] < l.best {
		l.amongMany(ids)
		return
	}
	for _, id := range ids {
		if id >= l.best {
			return
		}
		l.try(id)
	}
}

// amongMany tries only the rules that also name each of the request's other values.
func (l *lookup) amongMany(ids ruleIDs) {
	x, request := &l.index, l.request
	if request.IsResource {
		scope := union{x.clusterScope, nil}
		if request.Namespace != "" {
			scope[0], scope[1] = x.namespaces.any, x.namespaces.values[request.Namespace]
		}
		l.inAll(
			scope,
			union{x.resources.any, x.resources.values[resourceKey(request.Resource)]},
			union{ids},
			union{x.apiGroups.any, x.apiGroups.values[request.APIGroup]},
			union{x.verbs.any, x.verbs.values[request.Verb]},
		)
		return
	}
	verbs := union{x.pathVerbs.any, x.pathVerbs.values[request.Verb]}
	for n := 1; n <= min(len(request.Path), x.longestURL); n++ {
		if endsAtSegment(request.Path, n) {
			l.inAll(union{x.urls.values[request.Path[:n]]}, union{ids}, verbs)
		}
	}
	l.inAll(union{x.urls.any}, union{ids}, verbs)
}

func (l *lookup) inAll(unions ...union) {
	for id := 0; id < l.best; {
		l.work += len(unions)
		if next := skip(unions, id); next > id {
			id = next
			continue
		}
		l.try(id)
		id++
	}
}

func (l *lookup) try(id int) {
	rule := &l.rules[id]
	l.work += len(rule.resources) + len(rule.paths)
	if rule.clauseFor(l.request) != nil {
		l.best = id
	}
}
