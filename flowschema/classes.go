package flowschema

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/value/names"
)

// A rule matches endlessly many requests, but a finite set of them decides
// whether it can win: those that are the hardest for any other rule to match.
// Whatever matches a value that no schema names is "*", and matches every value.
// Whatever matches a sender also matches it with more groups. Whatever matches the
// path "/a/" matches all below it. This file lists those requests.

const userAnonymous = "system:anonymous"

// requestClass is a class of requests to search in.
type requestClass struct {
	senders senderClass
	// served keeps to what a server reads from a plain URL, and picks a schema for.
	served bool
}

type senderClass int

const (
	// ordinarySender has the groups that the server's own authenticators give.
	ordinarySender senderClass = iota
	// groupedSender is in system:authenticated or system:unauthenticated, as a
	// token file or impersonation can make any user.
	groupedSender
	anySender
)

func ordinary() requestClass { return requestClass{ordinarySender, true} }

// requestClasses goes from the most convincing requests to all requests.
func requestClasses() []requestClass {
	return []requestClass{
		ordinary(), {groupedSender, true}, {anySender, true},
		{ordinarySender, false}, {groupedSender, false}, {anySender, false},
	}
}

// unnamedWord returns a DNS label that is no value in the index, nor the last
// part of the name of a service account or of its namespace's group.
func unnamedWord(x *index) string {
	const word = names.Unlisted
	taken := map[string]bool{}
	for _, c := range []column{x.senders, x.groups, x.accounts, x.apiGroups, x.resources, x.namespaces} {
		for value := range c.values {
			if last := value[strings.LastIndexByte(value, ':')+1:]; strings.HasPrefix(last, word) {
				taken[last] = true
			}
		}
	}
	unnamed := word
	for n := 2; taken[unnamed]; n++ {
		unnamed = word + strconv.Itoa(n)
	}
	return unnamed
}

// senders returns the deciding senders of a rule.
func (a *analyzer) senders(rule *compiledRule, class senderClass) []value {
	var least []value
	if rule.anyone {
		least = append(least, value{name: a.unnamed})
	}
	for _, user := range rule.users.values {
		least = append(least, value{name: user})
	}
	for _, namespace := range rule.accounts.values {
		least = append(least, value{name: accountUser(namespace, a.unnamed)})
	}
	for _, group := range rule.groups.values {
		least = append(least, value{name: a.unnamed, groups: []string{group}})
	}
	a.spend(len(least) * stepsPerValue)
	if class == anySender {
		return least
	}
	var senders []value
	for _, s := range least {
		if class == groupedSender {
			senders = append(senders, s.inGroup(groupAuthenticated), s.inGroup(groupUnauthenticated))
		} else if s, ok := a.madeOrdinary(s); ok {
			senders = append(senders, s)
		}
	}
	if rule.anyone && class == ordinarySender {
		senders = append(senders, anonymous())
	}
	return senders
}

func anonymous() value { return value{name: userAnonymous, groups: []string{groupUnauthenticated}} }

// madeOrdinary completes a user in no group, or the unnamed user in one.
func (a *analyzer) madeOrdinary(s value) (value, bool) {
	namespace, name, _ := splitAccount(s.name)
	group := ""
	if len(s.groups) > 0 {
		group = s.groups[0]
	}
	switch {
	case s.name == userAnonymous || group == groupUnauthenticated:
		return anonymous(), true
	case group == groupServiceAccounts:
		namespace, name = a.unnamed, a.unnamed
	case isAccountGroup(group):
		namespace, name = group[len(groupServiceAccounts)+1:], a.unnamed
	case !strings.HasPrefix(s.name, accountPrefix):
		return s.inGroup(groupAuthenticated), true
	}
	user, groups := ServiceAccountUser(namespace, name)
	return value{name: user, groups: groups}, names.IsDNSLabel(namespace) && names.IsDNSSubdomain(name)
}

func isAccountGroup(group string) bool {
	return group == groupServiceAccounts || strings.HasPrefix(group, groupServiceAccounts+":")
}

func (v value) inGroup(group string) value {
	if !slices.Contains(v.groups, group) {
		v.groups = slices.Concat(v.groups, []string{group})
	}
	return v
}

// anyBox calls found with boxes that hold the deciding requests of a clause, until it returns true.
func (a *analyzer) anyBox(senders []value, c *clause, isResource, served bool, found func(box) bool) bool {
	try := func(b box) bool { return !b.isEmpty() && found(b) }
	if !a.spend(stepsPerClause) {
		return false
	}
	b := box{isResource: isResource}
	b.sides[senderSide] = senders
	if !isResource {
		// Only "*" covers POST, and the path "*", which is below nothing.
		b.sides[verbSide] = a.valuesOf(c.verbs, "get", "post")
		b.sides[targetSide] = a.valuesOf(c.urls, "/", "*")
		if served {
			b.sides[verbSide] = a.keep(b.sides[verbSide], func(verb string) bool { return verb == "post" || methodOf(verb) == strings.ToUpper(verb) })
			b.sides[targetSide] = a.keep(b.sides[targetSide], isServedPath)
		}
		return try(b)
	}

	// Only "*" covers the empty verb, which is that of OPTIONS.
	b.sides[verbSide] = a.valuesOf(c.verbs, "")
	b.sides[apiGroupSide] = a.valuesOf(c.apiGroups, a.unnamed)
	b.sides[targetSide] = a.valuesOf(c.resources, a.unnamed)
	scopes := [][]value{a.valuesOf(c.namespaces, a.unnamed), nil}
	if c.clusterScope {
		scopes[1] = []value{{name: ""}}
	}
	if !served {
		b.sides[namespaceSide] = slices.Concat(scopes...)
		return try(b)
	}

	// Which resources a URL can name depends on the verb and the scope.
	resources := b.sides[targetSide]
	b.sides[apiGroupSide] = a.keep(b.sides[apiGroupSide], func(group string) bool { return !strings.Contains(group, "/") })
	for _, verb := range a.valuesOf(c.verbs, "get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "") {
		for _, scope := range scopes {
			if len(scope) == 0 || a.steps < 0 {
				continue
			}
			b.sides[verbSide], b.sides[namespaceSide] = []value{verb}, scope
			b.sides[targetSide] = a.keep(resources, func(entry string) bool { return isServedResource(verb.name, scope[0].name, entry) })
			if try(b) {
				return true
			}
		}
	}
	return false
}

func (a *analyzer) valuesOf(s set, forWildcard ...string) []value {
	list := s.values
	if s.any {
		list = forWildcard
	}
	a.spend(len(list))
	values := make([]value, len(list))
	for i, name := range list {
		values[i].name = name
	}
	return values
}

func (a *analyzer) keep(values []value, wanted func(string) bool) []value {
	a.spend(len(values) * stepsPerValue)
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool { return !wanted(v.name) })
}

func isServedPath(path string) bool {
	r, _ := readPath(http.MethodGet, path)
	return strings.HasPrefix(path, "/") && !r.IsResource && r.Classified()
}

func isServedResource(verb, namespace, entry string) bool {
	want := resourceRequest(verb, "", namespace, entry)
	got, ok := readPath(methodOf(verb), want.Path)
	return ok && got.IsResource && got.Classified() && got.Resource != "" &&
		got.Verb == verb && got.Namespace == namespace && got.Resource == want.Resource && got.Subresource == want.Subresource
}

func methodOf(verb string) string {
	switch verb {
	case "get", "list", "watch", "proxy":
		return http.MethodGet
	case "create":
		return http.MethodPost
	case "update":
		return http.MethodPut
	case "patch":
		return http.MethodPatch
	case "delete", "deletecollection":
		return http.MethodDelete
	}
	return http.MethodOptions
}

// resourceRequest fills in the name and the path that a client would send, if there are any.
func resourceRequest(verb, apiGroup, namespace, entry string) Request {
	r := Request{IsResource: true, Verb: verb, APIGroup: apiGroup, Namespace: namespace}
	r.setResource(entry)
	path := []string{"/api/v1"}
	if apiGroup != "" {
		path[0] = "/apis/" + apiGroup + "/v1"
	}
	if verb == "watch" || verb == "proxy" {
		path = append(path, verb)
	}
	isList := verb == "list" || verb == "deletecollection"
	switch {
	case r.Resource == "namespaces" && namespace != "" && !isList && (r.Subresource == "" || isNamespaceSubresource(r.Subresource)):
		r.Name = namespace
	case namespace != "":
		path = append(path, "namespaces", namespace)
		fallthrough
	default:
		// A name would move a request for "namespaces" out of the cluster scope.
		wantsName := !isList && verb != "create" && verb != "watch" && (r.Resource != "namespaces" || namespace != "")
		if wantsName || r.Subresource != "" {
			r.Name = "example"
		}
	}
	path = append(path, r.Resource, r.Name, r.Subresource)
	r.Path = strings.TrimRight(strings.Join(path, "/"), "/")
	return r
}

// setResource is the inverse of resourceEntry.
func (r *Request) setResource(entry string) {
	r.Resource, r.Subresource, _ = strings.Cut(entry, "/")
	if r.Subresource == "" {
		r.Resource = entry
	}
}
