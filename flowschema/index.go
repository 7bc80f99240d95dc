package flowschema

import (
	"math"
	"slices"
	"strings"
)

// index lists, for each value that a rule names, the rules that name it. Each
// field is indexed apart from the others, so its size is that of the rules and
// not that of their combinations. The lists of senders are exact; the others only
// narrow the search, since one rule may have several clauses.
type index struct {
	// senders.values is keyed by user name.
	senders          column
	groups, accounts column

	verbs, apiGroups, resources, namespaces column
	clusterScope                            ruleIDs

	pathVerbs, urls column
	longestURL      int
}

// ruleIDs are positions in Matcher.rules, ascending: the first to match wins.
type ruleIDs []int

// column is the index of one field.
type column struct {
	any    ruleIDs
	values map[string]ruleIDs
}

func newIndex(rules []compiledRule) index {
	var x index
	for id := range rules {
		rule := &rules[id]
		x.senders.add(id, set{any: rule.anyone, values: rule.users.values})
		x.groups.add(id, rule.groups)
		x.accounts.add(id, rule.accounts)
		for _, c := range rule.resources {
			x.verbs.add(id, c.verbs)
			x.apiGroups.add(id, c.apiGroups)
			x.resources.add(id, resourceKeys(c.resources))
			x.namespaces.add(id, c.namespaces)
			if c.clusterScope {
				x.clusterScope = x.clusterScope.with(id)
			}
		}
		for _, c := range rule.paths {
			x.pathVerbs.add(id, c.verbs)
			x.urls.add(id, c.urls)
		}
	}
	for url := range x.urls.values {
		x.longestURL = max(x.longestURL, len(url))
	}
	return x
}

// resourceKey leaves the subresource out, so that a look-up need not join the two.
func resourceKey(entry string) string {
	key, _, _ := strings.Cut(entry, "/")
	return key
}

func resourceKeys(resources set) set {
	keys := set{any: resources.any, values: make([]string, len(resources.values))}
	for i, entry := range resources.values {
		keys.values[i] = resourceKey(entry)
	}
	return keys
}

func (c *column) add(id int, s set) {
	if s.any {
		c.any = c.any.with(id)
	}
	for _, value := range s.values {
		if c.values == nil {
			c.values = map[string]ruleIDs{}
		}
		c.values[value] = c.values[value].with(id)
	}
}

func (ids ruleIDs) with(id int) ruleIDs {
	if len(ids) > 0 && ids[len(ids)-1] == id {
		return ids
	}
	return append(ids, id)
}

// union stands for the rules that are in any of its lists.
type union []ruleIDs

// skip returns id if every union holds it. Otherwise it returns a later rule,
// having passed over none that they all hold, or math.MaxInt if none is left.
func skip(unions []union, id int) int {
	for _, u := range unions {
		next := math.MaxInt
		for _, ids := range u {
			if i, _ := slices.BinarySearch(ids, id); i < len(ids) {
				next = min(next, ids[i])
			}
		}
		if next > id {
			return next
		}
	}
	return id
}
