package flowschema

import (
	"cmp"
	"slices"
	"strings"
)

// shortList is the length up to which a scan beats a search.
const shortList = 8

// compiledRule is a [Rule] with its lists sorted, so that a long one costs little
// more to consult than a short one.
type compiledRule struct {
	schema *rankedSchema

	anyone        bool
	users, groups set
	accounts      set // namespaces all of whose accounts match

	resources, paths []clause
}

// clause is a [ResourceRule] or a [NonResourceRule].
type clause struct {
	verbs                            set
	apiGroups, resources, namespaces set
	clusterScope                     bool
	urls                             set // as urlPrefix leaves them
}

// set holds any value, or the sorted values.
type set struct {
	any    bool
	values []string
}

func compile(rule Rule, schema *rankedSchema) compiledRule {
	c := compiledRule{schema: schema}
	var users, groups, accounts []string
	for _, s := range rule.Subjects {
		switch {
		case s.User != nil && s.User.Name == Wildcard, s.Group != nil && s.Group.Name == Wildcard:
			c.anyone = true
		case s.User != nil:
			users = append(users, s.User.Name)
		case s.Group != nil:
			groups = append(groups, s.Group.Name)
		case s.ServiceAccount.Name == Wildcard:
			accounts = append(accounts, s.ServiceAccount.Namespace)
		default:
			users = append(users, accountUser(s.ServiceAccount.Namespace, s.ServiceAccount.Name))
		}
	}
	if !c.anyone {
		c.users, c.groups, c.accounts = newSet(users), newSet(groups), newSet(accounts)
	}
	for _, r := range rule.ResourceRules {
		c.resources = append(c.resources, clause{
			verbs: newSet(r.Verbs), apiGroups: newSet(r.APIGroups), resources: newSet(r.Resources),
			namespaces: newSet(r.Namespaces), clusterScope: r.ClusterScope,
		})
	}
	for _, r := range rule.NonResourceRules {
		c.paths = append(c.paths, clause{verbs: newSet(r.Verbs), urls: newURLSet(r.NonResourceURLs)})
	}
	return c
}

func newSet(list []string) set {
	if isWildcard(list) {
		return set{any: true}
	}
	values := slices.Clone(list)
	slices.Sort(values)
	return set{values: slices.Compact(values)}
}

func newURLSet(urls []string) set {
	if isWildcard(urls) {
		return set{any: true}
	}
	prefixes := make([]string, len(urls))
	for i, url := range urls {
		prefixes[i] = urlPrefix(url)
	}
	return newSet(prefixes)
}

func (r *compiledRule) clauses(isResource bool) []clause {
	if isResource {
		return r.resources
	}
	return r.paths
}

func (r *compiledRule) hasSender(user string, groups []string) bool {
	namespace, _, isAccount := splitAccount(user)
	return r.anyone || r.users.has(user) || isAccount && r.accounts.has(namespace) || slices.ContainsFunc(groups, r.groups.has)
}

// clauseFor returns the first clause that covers the request, whoever sent it, or nil.
func (r *compiledRule) clauseFor(request *Request) *clause {
	if !request.IsResource {
		for i := range r.paths {
			if c := &r.paths[i]; c.verbs.has(request.Verb) && c.urls.hasPath(request.Path) {
				return c
			}
		}
		return nil
	}
	for i := range r.resources {
		c := &r.resources[i]
		if c.apiGroups.has(request.APIGroup) && c.hasNamespace(request.Namespace) &&
			c.resources.hasResource(request.Resource, request.Subresource) && c.verbs.has(request.Verb) {
			return c
		}
	}
	return nil
}

func (c *clause) hasNamespace(namespace string) bool {
	if namespace == "" {
		return c.clusterScope
	}
	return c.namespaces.has(namespace)
}

func (s *set) isEmpty() bool { return !s.any && len(s.values) == 0 }

func (s *set) has(value string) bool { return s.any || containsSorted(s.values, value) }

func containsSorted(values []string, value string) bool {
	if len(values) <= shortList {
		return slices.Contains(values, value)
	}
	_, found := slices.BinarySearch(values, value)
	return found
}

// hasResource looks for resource/subresource without building that string.
func (s *set) hasResource(resource, subresource string) bool {
	if s.any || subresource == "" {
		return s.has(resource)
	}
	_, found := slices.BinarySearchFunc(s.values, resource, func(entry, resource string) int {
		rest, ok := strings.CutPrefix(entry, resource)
		switch {
		case !ok:
			return strings.Compare(entry, resource)
		case rest == "":
			return -1
		}
		return cmp.Or(cmp.Compare(rest[0], '/'), strings.Compare(rest[1:], subresource))
	})
	return found
}

func (s *set) hasPath(path string) bool {
	if len(s.values) <= shortList {
		return s.any || slices.ContainsFunc(s.values, func(prefix string) bool { return isBelow(path, prefix) })
	}
	for n := 1; n <= len(path); n++ {
		if endsAtSegment(path, n) && containsSorted(s.values, path[:n]) {
			return true
		}
	}
	return false
}
