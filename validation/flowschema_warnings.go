package validation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

func (r *run) warnFlowSchema(schema *flowschema.FlowSchema) {
	meta.Warn(&r.Collector, &schema.ObjectMeta)
	if release := lastRelease(schema.APIVersion); release != "" {
		r.Warn(report.VersionNotServed, report.Root("apiVersion"),
			"no release after %s serves this version: use %q, which has the same fields", release, flowschema.V1)
	}
	rules := report.Root("spec").Child("rules")
	if len(schema.Spec.Rules) == 0 {
		r.Warn(report.NoRules, rules, "without rules the schema matches no request: add one")
	}
	for i, rule := range schema.Spec.Rules {
		for j, subject := range rule.Subjects {
			p := rules.Index(i).Child("subjects").Index(j)
			if subject.User != nil {
				r.warnPattern(p.Child("user").Child("name"), subject.User.Name)
			}
			if subject.Group != nil {
				r.warnPattern(p.Child("group").Child("name"), subject.Group.Name)
			}
		}
		for j, resourceRule := range rule.ResourceRules {
			p := rules.Index(i).Child("resourceRules").Index(j)
			for n, group := range resourceRule.APIGroups {
				r.warnPattern(p.Child("apiGroups").Index(n), group)
			}
			for n, name := range resourceRule.Resources {
				r.warnPattern(p.Child("resources").Index(n), name)
			}
		}
	}
}

// lastRelease returns the last Kubernetes release that serves a beta version, or "".
func lastRelease(apiVersion string) string {
	switch apiVersion {
	case flowschema.V1beta1:
		return "1.25"
	case flowschema.V1beta2:
		return "1.28"
	case flowschema.V1beta3:
		return "1.31"
	}
	return ""
}

func (r *run) warnPattern(p *report.Path, name string) {
	if name != flowschema.Wildcard && strings.Contains(name, flowschema.Wildcard) {
		r.Warn(report.NotAPattern, p, `%q is compared letter by letter, as "*" is a wildcard only on its own: list each name`, name)
	}
}

func flowSchemaBreaches(c *report.Collector, schema *flowschema.FlowSchema) {
	for i, rule := range schema.Spec.Rules {
		p := report.Root("spec").Child("rules").Index(i)
		for j, resourceRule := range rule.ResourceRules {
			p := p.Child("resourceRules").Index(j)
			setBreaches(c, p, "verbs", resourceRule.Verbs)
			setBreaches(c, p, "apiGroups", resourceRule.APIGroups)
			setBreaches(c, p, "resources", resourceRule.Resources)
			setBreaches(c, p, "namespaces", resourceRule.Namespaces)
			for n, name := range resourceRule.Resources {
				resourceBreach(c, p.Child("resources").Index(n), name)
			}
		}
		for j, nonResourceRule := range rule.NonResourceRules {
			p := p.Child("nonResourceRules").Index(j)
			setBreaches(c, p, "verbs", nonResourceRule.Verbs)
			setBreaches(c, p, "nonResourceURLs", nonResourceRule.NonResourceURLs)
		}
	}
}

func setBreaches(c *report.Collector, p *report.Path, list string, entries []string) {
	if len(entries) < 2 {
		return
	}
	seen := map[string]bool{}
	for i, entry := range entries {
		if seen[entry] {
			c.Breach(report.RepeatedEntry, field.ErrorTypeDuplicate, p.Child(list).Index(i), entry, "%s has %q twice: remove one", list, entry)
		}
		seen[entry] = true
	}
}

func resourceBreach(c *report.Collector, p *report.Path, name string) {
	plural, subresource, nested := strings.Cut(name, "/")
	if name != strings.ToLower(name) || plural == "" || (nested && (subresource == "" || strings.Contains(subresource, "/"))) {
		c.Breach(report.ResourceName, field.ErrorTypeInvalid, p, name,
			`%q names no resource: use a lower-case plural, such as "pods", or one with a subresource, such as "nodes/status"`, name)
	}
}

func flowSchemaStatusBreaches(c *report.Collector, schema *flowschema.FlowSchema) {
	for i, condition := range schema.Status.Conditions {
		p := report.Root("status").Child("conditions").Index(i)
		conditionStatusBreach(c, p.Child("status"), string(condition.Type), condition.Status)
		if reason := condition.Reason; reason != "" && !isCamelCase(reason) {
			c.Breach(report.ConditionReason, field.ErrorTypeInvalid, p.Child("reason"), reason,
				`condition %q has the reason %q: use one CamelCase word, such as "NotFound"`, condition.Type, reason)
		}
	}
}

func isCamelCase(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
