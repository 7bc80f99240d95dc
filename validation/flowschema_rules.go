package validation

import (
	"slices"
	"strings"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/report"
)

func (r *run) rule(p *report.Path, rule *flowschema.Rule) {
	if len(rule.Subjects) == 0 {
		r.Required(p.Child("subjects"), "give at least one subject")
	}
	for i := range rule.Subjects {
		r.subject(p.Child("subjects").Index(i), &rule.Subjects[i])
	}
	if len(rule.ResourceRules)+len(rule.NonResourceRules) == 0 {
		r.Required(p, "give resourceRules or nonResourceRules")
	}
	for i := range rule.ResourceRules {
		r.resourceRule(p.Child("resourceRules").Index(i), &rule.ResourceRules[i])
	}
	for i := range rule.NonResourceRules {
		r.nonResourceRule(p.Child("nonResourceRules").Index(i), &rule.NonResourceRules[i])
	}
}

func (r *run) subject(p *report.Path, s *flowschema.Subject) {
	if s.Kind != flowschema.KindUser && s.Kind != flowschema.KindGroup && s.Kind != flowschema.KindServiceAccount {
		report.OneOf(&r.Collector, p.Child("kind"), s.Kind, flowschema.KindUser, flowschema.KindGroup, flowschema.KindServiceAccount)
		return
	}
	if user := p.Child("user"); r.subjectMember(user, s.Kind, flowschema.KindUser, s.User != nil) {
		r.Present(user.Child("name"), s.User.Name, `a user's name, or "*"`)
	}
	if group := p.Child("group"); r.subjectMember(group, s.Kind, flowschema.KindGroup, s.Group != nil) {
		r.Present(group.Child("name"), s.Group.Name, `a group's name, or "*"`)
	}
	if p := p.Child("serviceAccount"); r.subjectMember(p, s.Kind, flowschema.KindServiceAccount, s.ServiceAccount != nil) {
		account := s.ServiceAccount
		if r.Present(p.Child("name"), account.Name, `an account's name, or "*"`) && account.Name != flowschema.Wildcard {
			r.DNSSubdomain(p.Child("name"), account.Name)
		}
		if r.Present(p.Child("namespace"), account.Namespace, "the account's namespace") {
			r.DNSLabel(p.Child("namespace"), account.Namespace)
		}
	}
}

// subjectMember requires a member to be set if and only if it is the subject's
// kind, and reports whether there is one to check.
func (r *run) subjectMember(p *report.Path, kind, member flowschema.SubjectKind, set bool) bool {
	switch {
	case kind == member && !set:
		r.Required(p, "the kind is %s: say which", kind)
	case kind != member && set:
		r.Forbidden(p, "the kind is %s: remove this, or give it a subject of its own", kind)
	}
	return kind == member && set
}

func (r *run) resourceRule(p *report.Path, rule *flowschema.ResourceRule) {
	r.verbs(p.Child("verbs"), rule.Verbs)
	r.entries(p.Child("apiGroups"), rule.APIGroups)
	r.entries(p.Child("resources"), rule.Resources)

	namespaces := p.Child("namespaces")
	if len(rule.Namespaces) == 0 {
		if !rule.ClusterScope {
			r.Required(namespaces, `give at least one namespace, or "*", or set clusterScope`)
		}
	} else if r.entries(namespaces, rule.Namespaces) {
		for i, namespace := range rule.Namespaces {
			r.DNSLabel(namespaces.Index(i), namespace)
		}
	}
}

func (r *run) nonResourceRule(p *report.Path, rule *flowschema.NonResourceRule) {
	r.verbs(p.Child("verbs"), rule.Verbs)
	if urls := p.Child("nonResourceURLs"); r.entries(urls, rule.NonResourceURLs) {
		for i, url := range rule.NonResourceURLs {
			r.nonResourceURL(urls.Index(i), url)
		}
	}
}

// entries requires a list that is not empty, with no wildcard beside other entries.
// It reports whether there are names to check.
func (r *run) entries(p *report.Path, list []string) bool {
	wildcard := slices.Index(list, flowschema.Wildcard)
	switch {
	case len(list) == 0:
		r.Required(p, `give at least one entry, or "*"`)
	case wildcard >= 0 && len(list) > 1:
		r.Invalid(p.OddIndex(report.NoIndex, wildcard), flowschema.Wildcard, "the wildcard stands alone: remove it, or the other entries")
	}
	return wildcard < 0
}

func (r *run) verbs(p *report.Path, verbs []string) {
	if !r.entries(p, verbs) {
		return
	}
	for i, verb := range verbs {
		report.OneOf(&r.Collector, p.OddIndex(report.NoIndex, i), verb,
			"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy")
	}
}

func (r *run) nonResourceURL(p *report.Path, url string) {
	switch {
	case !strings.HasPrefix(url, "/"):
		r.Invalid(p, url, `start the path with "/"`)
	case strings.Contains(url, " "):
		r.Invalid(p, url, "remove the space")
	case strings.Contains(url, "//"):
		r.Invalid(p, url, "remove the double slash")
	case strings.Contains(strings.TrimSuffix(url, "/*"), "*"):
		r.Invalid(p, url, `use "*" only as the whole last segment, as in "/healthz/*"`)
	}
}
