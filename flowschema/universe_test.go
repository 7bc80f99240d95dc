package flowschema_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/flowschema"
)

// universe is the brute-force twin of the analysis: requests made of every name
// that a set mentions, and of one that it does not. It uses nothing that the
// analysis knows about which of them matter.
type universe struct {
	senders, targets []sample
}

// sample is half of a request: the sender, or the rest.
type sample struct {
	flowschema.Request
	ordinary bool
}

const unmentioned = "never-drawn-by-any-generator"

type mentions map[string]map[string]bool

func (m mentions) add(field string, values ...string) {
	if m[field] == nil {
		m[field] = map[string]bool{unmentioned: true}
	}
	for _, value := range values {
		m[field][value] = true
	}
}

func (m mentions) of(field string) []string {
	m.add(field)
	return slices.Sorted(maps.Keys(m[field]))
}

func newUniverse(set schemas) universe {
	m := mentions{}
	for _, schema := range set {
		for _, rule := range schema.Spec.Rules {
			for _, s := range rule.Subjects {
				m.addSubject(s)
			}
			for _, r := range rule.ResourceRules {
				m.add("apiGroups", r.APIGroups...)
				m.add("resources", r.Resources...)
				m.add("namespaces", r.Namespaces...)
			}
			for _, r := range rule.NonResourceRules {
				for _, url := range r.NonResourceURLs {
					base := strings.TrimRight(url, "/*")
					m.add("paths", base, base+"/", base+"/"+unmentioned, base+"z")
				}
			}
		}
	}
	return universe{senders: m.senders(), targets: slices.Concat(m.resourceTargets(), m.pathTargets())}
}

func (m mentions) addSubject(s flowschema.Subject) {
	switch s.Kind {
	case flowschema.KindUser:
		m.add("users", s.User.Name)
	case flowschema.KindGroup:
		m.add("groups", s.Group.Name)
		if namespace, ok := strings.CutPrefix(s.Group.Name, "system:serviceaccounts:"); ok {
			m.addSubject(account(namespace, unmentioned))
		}
	default:
		prefix := "system:serviceaccount:" + s.ServiceAccount.Namespace + ":"
		m.add("users", prefix+s.ServiceAccount.Name, prefix+unmentioned)
	}
}

// senders puts each user in no group, in all, and in each one or two; and in each
// of those beside the groups that an ordinary sender of that name has.
func (m mentions) senders() (senders []sample) {
	m.add("users", "system:anonymous")
	m.addSubject(account(unmentioned, unmentioned))
	groups := m.of("groups")
	choices := [][]string{nil, groups}
	for i, a := range groups {
		for _, b := range groups[i:] {
			choices = append(choices, []string{a, b})
		}
	}
	for _, user := range m.of("users") {
		for _, base := range [][]string{nil, ownGroups(user)} {
			for _, chosen := range choices {
				r := flowschema.Request{User: user, Groups: slices.Concat(base, chosen)}
				senders = append(senders, sample{r, isOrdinarySender(r)})
			}
		}
	}
	return senders
}

var accountName = regexp.MustCompile(`^system:serviceaccount:([-a-z0-9]+):([-.a-z0-9]+)$`)

func ownGroups(user string) []string {
	if parts := accountName.FindStringSubmatch(user); parts != nil {
		return []string{"system:serviceaccounts", "system:serviceaccounts:" + parts[1], "system:authenticated"}
	}
	if user == "system:anonymous" {
		return []string{"system:unauthenticated"}
	}
	return []string{"system:authenticated"}
}

func isOrdinarySender(r flowschema.Request) bool {
	own := ownGroups(r.User)
	lacks := slices.ContainsFunc(own, func(g string) bool { return !slices.Contains(r.Groups, g) })
	intrudes := slices.ContainsFunc(r.Groups, func(g string) bool {
		reserved := g == "system:unauthenticated" || strings.HasPrefix(g, "system:serviceaccounts")
		return !slices.Contains(own, g) && (reserved || r.User == "system:anonymous")
	})
	return !lacks && !intrudes && strings.HasPrefix(r.User, "system:serviceaccount:") == (len(own) == 3)
}

var (
	methods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
	verbs   = []string{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy", "", "post"}
)

func (m mentions) resourceTargets() (targets []sample) {
	for _, namespace := range append(m.of("namespaces"), "") {
		for _, entry := range m.of("resources") {
			served := servedVerbs(namespace, entry)
			for _, apiGroup := range m.of("apiGroups") {
				for _, verb := range verbs {
					r := flowschema.Request{IsResource: true, Verb: verb, APIGroup: apiGroup, Namespace: namespace, Resource: entry}
					targets = append(targets, sample{r, served[verb]})
				}
			}
		}
	}
	return targets
}

// servedVerbs tries every shape of URL that might name the resource.
func servedVerbs(namespace, entry string) map[string]bool {
	resource, subresource, _ := strings.Cut(entry, "/")
	served := map[string]bool{}
	for _, prefix := range []string{"/api/v1/", "/api/v1/watch/", "/api/v1/namespaces/" + namespace + "/", "/api/v1/watch/namespaces/" + namespace + "/"} {
		for _, rest := range []string{resource, resource + "/n/" + subresource, resource + "/" + namespace + "/" + subresource} {
			for _, method := range methods {
				r, err := flowschema.ParseRequest(method, prefix+rest)
				if err == nil && r.IsResource && r.Classified() && !strings.Contains(r.Path, "//") && r.Namespace == namespace &&
					strings.TrimSuffix(r.Resource+"/"+r.Subresource, "/") == entry {
					served[r.Verb] = true
				}
			}
		}
	}
	return served
}

func (m mentions) pathTargets() (targets []sample) {
	for _, path := range m.of("paths") {
		parsed, err := flowschema.ParseRequest("GET", path)
		served := err == nil && !parsed.IsResource && parsed.Classified()
		for _, verb := range verbs {
			targets = append(targets, sample{flowschema.Request{Verb: verb, Path: path}, served && slices.Contains(methods, strings.ToUpper(verb))})
		}
	}
	return targets
}

// distinct keeps one sample for each way in which the set's rules can see them.
func distinct(samples []sample, set schemas, matches func(*flowschema.Rule, *flowschema.Request) bool) []sample {
	seen := map[string]bool{}
	digit := map[bool]byte{true: '1', false: '0'}
	return slices.DeleteFunc(samples, func(s sample) bool {
		key := []byte{digit[s.ordinary]}
		for i := range set {
			for j := range set[i].Spec.Rules {
				key = append(key, digit[matches(&set[i].Spec.Rules[j], &s.Request)])
			}
		}
		repeated := seen[string(key)]
		seen[string(key)] = true
		return repeated
	})
}

// forEachRequest visits every request of the set's universe that its rules can tell apart.
func forEachRequest(set schemas, visit func(r flowschema.Request, ordinary bool)) {
	u := newUniverse(set)
	senders := distinct(u.senders, set, scanSender)
	for _, target := range distinct(u.targets, set, scanTarget) {
		for _, sender := range senders {
			target.User, target.Groups = sender.User, sender.Groups
			visit(target.Request, target.ordinary && sender.ordinary)
		}
	}
}

// isOrdinary reports whether r has an ordinary sender, and is what some method makes of its path.
func isOrdinary(r flowschema.Request) bool {
	return isOrdinarySender(r) && r.Classified() && slices.ContainsFunc(methods, func(method string) bool {
		parsed, err := flowschema.ParseRequest(method, r.Path)
		parsed.User, parsed.Groups = r.User, r.Groups
		return err == nil && r.Path != "*" && !strings.Contains(r.Path, "//") && parsed.Name == r.Name && parsed.String() == r.String()
	})
}
