package flowschema

import (
	"cmp"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/flowcontrol/schemaspec"
)

// The checks in this file keep the algorithms from answering for a spec that no
// cluster would store. The rules are validation's. Each check returns the first
// fault as a *field.Error, with its path below the part that was checked.

func (f *FlowSchema) check() error {
	c, p, spec := newCollector(), report.Root("spec"), &f.Spec
	schemaspec.Precedence(&c, p.Child("matchingPrecedence"), spec.precedence(), f.Name)
	schemaspec.Level(&c, p.Child("priorityLevelConfiguration").Child("name"), spec.PriorityLevelConfiguration.Name)
	if method := spec.DistinguisherMethod; method != nil {
		schemaspec.Distinguisher(&c, p.Child("distinguisherMethod").Child("type"), flowcontrolv1.FlowDistinguisherMethodType(method.Type))
	}
	for i := range spec.Rules {
		spec.Rules[i].checkAt(&c, p.Child("rules").Index(i))
	}
	return c.First()
}

func (s *Spec) precedence() int32 { return cmp.Or(s.MatchingPrecedence, DefaultPrecedence) }

func (r *Rule) check() error {
	c := newCollector()
	r.checkAt(&c, nil)
	return c.First()
}

func (r *Rule) checkAt(c *report.Collector, p *report.Path) {
	schemaspec.Subjects(c, p.Child("subjects"), len(r.Subjects))
	schemaspec.Targets(c, p.Child("resourceRules"), len(r.ResourceRules)+len(r.NonResourceRules))
	for i, subject := range r.Subjects {
		schemaspec.Subject(c, p.Child("subjects").Index(i), subjectToV1(subject))
	}
	for i := range r.ResourceRules {
		schemaspec.ResourceRule(c, p.Child("resourceRules").Index(i), (*flowcontrolv1.ResourcePolicyRule)(&r.ResourceRules[i]))
	}
	for i := range r.NonResourceRules {
		schemaspec.NonResourceRule(c, p.Child("nonResourceRules").Index(i), (*flowcontrolv1.NonResourcePolicyRule)(&r.NonResourceRules[i]))
	}
}

func (s *Subject) check() error {
	c := newCollector()
	schemaspec.Subject(&c, nil, subjectToV1(*s))
	return c.First()
}

func (r *ResourceRule) check() error {
	c := newCollector()
	schemaspec.ResourceRule(&c, nil, (*flowcontrolv1.ResourcePolicyRule)(r))
	return c.First()
}

func (r *NonResourceRule) check() error {
	c := newCollector()
	schemaspec.NonResourceRule(&c, nil, (*flowcontrolv1.NonResourcePolicyRule)(r))
	return c.First()
}

func newCollector() report.Collector { return report.Collector{ObjectPaths: true} }
