package flowschema_test

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/flowschema"
)

// scan is the plain twin of Matcher: it tries every schema in order. It shares no
// code with the package, and is as quick as a scan can fairly be.
type scan []flowschema.FlowSchema

func newScan(schemas []flowschema.FlowSchema) scan {
	return slices.SortedFunc(slices.Values(schemas), func(a, b flowschema.FlowSchema) int {
		return cmp.Or(cmp.Compare(precedence(&a), precedence(&b)), cmp.Compare(a.Name, b.Name))
	})
}

func precedence(schema *flowschema.FlowSchema) int32 {
	return cmp.Or(schema.Spec.MatchingPrecedence, 1000)
}

func (s scan) Match(r flowschema.Request) (flowschema.Flow, bool) {
	for i := range s {
		if scanSchema(&s[i], &r) {
			return flowOf(&s[i], &r), true
		}
	}
	for i := range s {
		if s[i].Name == "catch-all" {
			return flowOf(&s[i], &r), true
		}
	}
	return flowschema.Flow{}, false
}

func flowOf(schema *flowschema.FlowSchema, r *flowschema.Request) flowschema.Flow {
	flow := flowschema.Flow{Schema: schema.Name, PriorityLevel: schema.Spec.PriorityLevelConfiguration.Name}
	if method := schema.Spec.DistinguisherMethod; method != nil {
		flow.Distinguisher = r.Namespace
		if method.Type == "ByUser" {
			flow.Distinguisher = r.User
		}
	}
	return flow
}

func scanSchema(schema *flowschema.FlowSchema, r *flowschema.Request) bool {
	for i := range schema.Spec.Rules {
		if rule := &schema.Spec.Rules[i]; scanSender(rule, r) && scanTarget(rule, r) {
			return true
		}
	}
	return false
}

func scanSender(rule *flowschema.Rule, r *flowschema.Request) bool {
	for i := range rule.Subjects {
		switch s := &rule.Subjects[i]; {
		case s.User != nil && (s.User.Name == "*" || s.User.Name == r.User),
			s.Group != nil && (s.Group.Name == "*" || slices.Contains(r.Groups, s.Group.Name)),
			s.ServiceAccount != nil && scanAccount(s.ServiceAccount, r.User):
			return true
		}
	}
	return false
}

func scanAccount(account *flowschema.ServiceAccountSubject, user string) (ok bool) {
	if user, ok = strings.CutPrefix(user, "system:serviceaccount:"); !ok {
		return false
	}
	if user, ok = strings.CutPrefix(user, account.Namespace); !ok {
		return false
	}
	user, ok = strings.CutPrefix(user, ":")
	return ok && (account.Name == "*" || account.Name == user)
}

func scanTarget(rule *flowschema.Rule, r *flowschema.Request) bool {
	if !r.IsResource {
		return slices.ContainsFunc(rule.NonResourceRules, func(n flowschema.NonResourceRule) bool {
			return scanList(n.Verbs, r.Verb) && slices.ContainsFunc(n.NonResourceURLs, func(url string) bool { return scanURL(url, r.Path) })
		})
	}
	resource := r.Resource
	if r.Subresource != "" {
		resource += "/" + r.Subresource
	}
	for i := range rule.ResourceRules {
		n := &rule.ResourceRules[i]
		if scanList(n.Verbs, r.Verb) && scanList(n.APIGroups, r.APIGroup) && scanList(n.Resources, resource) &&
			(r.Namespace == "" && n.ClusterScope || r.Namespace != "" && scanList(n.Namespaces, r.Namespace)) {
			return true
		}
	}
	return false
}

func scanURL(url, path string) bool {
	return url == "*" || url == path || strings.HasPrefix(path, strings.TrimRight(url, "/*")+"/")
}

func scanList(list []string, value string) bool {
	return len(list) == 1 && list[0] == "*" || slices.Contains(list, value)
}
