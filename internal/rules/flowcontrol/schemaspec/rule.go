package schemaspec

import (
	"slices"
	"strings"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"

	"github.com/kuberules/kuberules/internal/report"
)

const (
	kindUser    = flowcontrolv1.SubjectKindUser
	kindGroup   = flowcontrolv1.SubjectKindGroup
	kindAccount = flowcontrolv1.SubjectKindServiceAccount
)

// Subject checks a subject.
func Subject(c *report.Collector, p *report.Path, s flowcontrolv1.Subject) {
	if s.Kind != kindUser && s.Kind != kindGroup && s.Kind != kindAccount {
		report.OneOf(c, p.Child("kind"), s.Kind, kindUser, kindGroup, kindAccount)
		return
	}
	if user := p.Child("user"); subjectMember(c, user, s.Kind, kindUser, s.User != nil) {
		c.Present(user.Child("name"), s.User.Name, `a user's name, or "*"`)
	}
	if group := p.Child("group"); subjectMember(c, group, s.Kind, kindGroup, s.Group != nil) {
		c.Present(group.Child("name"), s.Group.Name, `a group's name, or "*"`)
	}
	if p := p.Child("serviceAccount"); subjectMember(c, p, s.Kind, kindAccount, s.ServiceAccount != nil) {
		account := s.ServiceAccount
		if c.Present(p.Child("name"), account.Name, `an account's name, or "*"`) && account.Name != wildcard {
			c.DNSSubdomain(p.Child("name"), account.Name)
		}
		c.RequiredDNSLabel(p.Child("namespace"), account.Namespace, "the account's namespace")
	}
}

// subjectMember requires a member to be set if and only if it is the subject's
// kind, and reports whether there is one to check.
func subjectMember(c *report.Collector, p *report.Path, kind, member flowcontrolv1.SubjectKind, set bool) bool {
	switch {
	case kind == member && !set:
		c.Required(p, "the kind is %s: say which", kind)
	case kind != member && set:
		c.Forbidden(p, "the kind is %s: remove this, or give it a subject of its own", kind)
	}
	return kind == member && set
}

// ResourceRule checks an entry of resourceRules.
func ResourceRule(c *report.Collector, p *report.Path, rule *flowcontrolv1.ResourcePolicyRule) {
	verbs(c, p.Child("verbs"), rule.Verbs)
	entries(c, p.Child("apiGroups"), rule.APIGroups)
	entries(c, p.Child("resources"), rule.Resources)

	namespaces := p.Child("namespaces")
	if len(rule.Namespaces) == 0 {
		if !rule.ClusterScope {
			c.Required(namespaces, `give at least one namespace, or "*", or set clusterScope`)
		}
	} else if entries(c, namespaces, rule.Namespaces) {
		for i, namespace := range rule.Namespaces {
			c.DNSLabel(namespaces.Index(i), namespace)
		}
	}
}

// NonResourceRule checks an entry of nonResourceRules.
func NonResourceRule(c *report.Collector, p *report.Path, rule *flowcontrolv1.NonResourcePolicyRule) {
	verbs(c, p.Child("verbs"), rule.Verbs)
	if urls := p.Child("nonResourceURLs"); entries(c, urls, rule.NonResourceURLs) {
		for i, url := range rule.NonResourceURLs {
			nonResourceURL(c, urls.Index(i), url)
		}
	}
}

// entries requires a list that is not empty, with no wildcard beside other entries.
// It reports whether there are names to check.
func entries(c *report.Collector, p *report.Path, list []string) bool {
	at := slices.Index(list, wildcard)
	switch {
	case len(list) == 0:
		c.Required(p, `give at least one entry, or "*"`)
	case at >= 0 && len(list) > 1:
		c.Invalid(p.OddIndex(report.NoIndex, at), wildcard, "the wildcard stands alone: remove it, or the other entries")
	}
	return at < 0
}

func verbs(c *report.Collector, p *report.Path, verbs []string) {
	if !entries(c, p, verbs) {
		return
	}
	for i, verb := range verbs {
		report.OneOf(c, p.OddIndex(report.NoIndex, i), verb,
			"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy")
	}
}

func nonResourceURL(c *report.Collector, p *report.Path, url string) {
	switch {
	case !strings.HasPrefix(url, "/"):
		c.Invalid(p, url, `start the path with "/"`)
	case strings.Contains(url, " "):
		c.Invalid(p, url, "remove the space")
	case strings.Contains(url, "//"):
		c.Invalid(p, url, "remove the double slash")
	case strings.Contains(strings.TrimSuffix(url, "/*"), "*"):
		c.Invalid(p, url, `use "*" only as the whole last segment, as in "/healthz/*"`)
	}
}
