package pod

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

const needsPolicy = "restartPolicyRules need a policy to fall back on: give one"

// restartPolicy checks how a regular or an init container restarts on its own.
func (k *checker) restartPolicy(p *report.Path, r role, c *corev1.Container) {
	switch {
	case c.RestartPolicy == nil && len(c.RestartPolicyRules) == 0:
	case !k.oldReview.open.On(feature.ContainerRestartRules):
		k.sidecarsOnly(p.Child("restartPolicy"), r, c.RestartPolicy)
	case r == initRole && podstate.IsSidecar(c) && !k.mayRestartAll(c.RestartPolicyRules):
		k.forbid(p, "a sidecar always restarts", member{"restartPolicyRules", len(c.RestartPolicyRules) > 0})
	case r == initRole && c.RestartPolicy == nil: // the server does not look into its rules
		if k.On(feature.InitRestartRulesChecked) {
			k.Required(p.Child("restartPolicy"), needsPolicy)
		}
	default:
		k.restartRules(p, c)
	}
}

func (k *checker) sidecarsOnly(p *report.Path, r role, policy *corev1.ContainerRestartPolicy) {
	if r == initRole {
		report.NilOrOneOf(k.Collector, p, policy, corev1.ContainerRestartPolicyAlways)
	} else if policy != nil {
		k.Forbidden(p, "on this cluster only an init container has a policy of its own: remove it")
	}
}

// RestartAll is an action that the floor of k8s.io/api has no constant for.
const RestartAll corev1.ContainerRestartRuleAction = "RestartAllContainers"

// mayRestartAll reports whether rules may have that action, and a sidecar any rules.
func (k *checker) mayRestartAll(list []corev1.ContainerRestartRule) bool {
	if slices.ContainsFunc(list, func(rule corev1.ContainerRestartRule) bool { return rule.Action == RestartAll }) {
		return k.allows(feature.RestartAllContainersOnContainerExits, restartOfAll)
	}
	return k.On(feature.RestartAllContainersOnContainerExits) || k.keeps(restartOfAll)
}

func (k *checker) restartRules(p *report.Path, c *corev1.Container) {
	const maxRules, maxCodes = 20, 255
	list := c.RestartPolicyRules
	if c.RestartPolicy == nil {
		k.Required(p.Child("restartPolicy"), needsPolicy)
	}
	report.NilOrOneOf(k.Collector, p.Child("restartPolicy"), c.RestartPolicy,
		corev1.ContainerRestartPolicyAlways, corev1.ContainerRestartPolicyOnFailure, corev1.ContainerRestartPolicyNever)
	k.restartListLimit(p.Child("restartPolicyRules"), len(list), maxRules)

	actions := []corev1.ContainerRestartRuleAction{corev1.ContainerRestartRuleActionRestart, RestartAll}
	if !k.mayRestartAll(list) {
		actions = actions[:1]
	}
	for i, rule := range list {
		p := p.Child("restartPolicyRules").Index(i)
		report.OneOf(k.Collector, p.Child("action"), rule.Action, actions...)
		if rule.ExitCodes == nil {
			k.Required(p.Child("exitCodes"), "give the exit codes that the rule is for")
			continue
		}
		report.OneOf(k.Collector, p.Child("exitCodes").Child("operator"), rule.ExitCodes.Operator,
			corev1.ContainerRestartRuleOnExitCodesOpIn, corev1.ContainerRestartRuleOnExitCodesOpNotIn)
		k.restartListLimit(p.Child("exitCodes").Child("values"), len(rule.ExitCodes.Values), maxCodes)
	}
}

func (k *checker) restartListLimit(p *report.Path, count, limit int) {
	if k.On(feature.RestartRulesTooMany) {
		rules.AtMost(k.Collector, p, count, limit)
	} else if count > limit {
		k.Error(field.ErrorTypeTooLong, p, "", "has %d entries: keep at most %d", count, limit)
	}
}
