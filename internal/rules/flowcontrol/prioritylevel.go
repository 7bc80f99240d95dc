package flowcontrol

import (
	"math"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/lists"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

const (
	maxQueues = 10_000_000
	// maxHandBits is how much of a flow's hash the server has for dealing a hand of queues.
	maxHandBits = 60
)

type priorityLevel = flowcontrolv1.PriorityLevelConfiguration

// PriorityLevel returns the rules of PriorityLevelConfiguration.
func PriorityLevel() rules.Kind[*priorityLevel] {
	return rules.Kind[*priorityLevel]{
		Meta:     meta.Kind{Generations: true}.Always,
		Default:  defaultPriorityLevel,
		Validate: validatePriorityLevel,
		Status:   &rules.Status[*priorityLevel]{KeepsMetadata: true, Validate: validatePriorityLevelStatus},
	}
}

func defaultPriorityLevel(_ *feature.Set, level *priorityLevel) {
	if exempt := level.Spec.Exempt; exempt != nil {
		rules.FillPointer(&exempt.NominalConcurrencyShares, 0)
		rules.FillPointer(&exempt.LendablePercent, 0)
	}
	if limited := level.Spec.Limited; limited != nil {
		rules.FillPointer(&limited.NominalConcurrencyShares, 30)
		rules.FillPointer(&limited.LendablePercent, 0)
		if queuing := limited.LimitResponse.Queuing; queuing != nil {
			rules.Fill(&queuing.Queues, 64)
			rules.Fill(&queuing.HandSize, 8)
			rules.Fill(&queuing.QueueLengthLimit, 50)
		}
	}
}

func validatePriorityLevel(c *report.Collector, level, old *priorityLevel) {
	spec, p := &level.Spec, report.Root("spec")
	unionType(c, p.Child("type"), spec.Type, flowcontrolv1.PriorityLevelEnablementLimited, flowcontrolv1.PriorityLevelEnablementExempt)
	switch spec.Type {
	case flowcontrolv1.PriorityLevelEnablementExempt:
		exemptLevel(c, p, spec)
	case flowcontrolv1.PriorityLevelEnablementLimited:
		limitedLevel(c, p, spec)
	default:
		strayMember(c, p.Child("limited"), spec.Limited != nil)
		strayMember(c, p.Child("exempt"), spec.Exempt != nil)
	}
	mandatoryLevel(c, p, level)
	if old != nil {
		validatePriorityLevelStatus(c, level, old) // the server keeps it, and checks it again
	}
}

func unionType[S ~string](c *report.Collector, p *report.Path, value S, allowed ...S) {
	if c.On(feature.RequiredLevelTypes) {
		report.RequiredOneOf(c, p, value, allowed...)
	} else {
		report.OneOf(c, p, value, allowed...)
	}
}

// strayMember reports a field that is set beside an unknown type.
func strayMember(c *report.Collector, p *report.Path, set bool) {
	if set && rules.Declared(c) {
		c.Forbidden(p, "does not go with the type: correct that, or remove this")
	}
}

func exemptLevel(c *report.Collector, p *report.Path, spec *flowcontrolv1.PriorityLevelConfigurationSpec) {
	if spec.Limited != nil {
		c.Forbidden(p.Child("limited"), "an exempt level has no limits: remove this, or use the type Limited")
	}
	if spec.Exempt != nil {
		shares(c, p.Child("exempt"), *spec.Exempt.NominalConcurrencyShares, *spec.Exempt.LendablePercent)
	}
}

func limitedLevel(c *report.Collector, p *report.Path, spec *flowcontrolv1.PriorityLevelConfigurationSpec) {
	if spec.Exempt != nil {
		c.Forbidden(p.Child("exempt"), "the level is limited: remove this")
	}
	limited, at := spec.Limited, p.Child("limited")
	if limited == nil {
		c.Required(at, "give the limits of the level")
		return
	}
	shares(c, at, *limited.NominalConcurrencyShares, *limited.LendablePercent)
	c.NotNegative(at.Child("borrowingLimitPercent"), int64(ptr.Deref(limited.BorrowingLimitPercent, 0)))
	limitResponse(c, at.Child("limitResponse"), &limited.LimitResponse)
}

func shares(c *report.Collector, p *report.Path, nominal, lendablePercent int32) {
	c.NotNegative(p.Child("nominalConcurrencyShares"), int64(nominal))
	c.InRange(p.Child("lendablePercent"), int64(lendablePercent), 0, 100)
}

func limitResponse(c *report.Collector, p *report.Path, response *flowcontrolv1.LimitResponse) {
	unionType(c, p.Child("type"), response.Type, flowcontrolv1.LimitResponseTypeQueue, flowcontrolv1.LimitResponseTypeReject)
	switch queues := response.Type == flowcontrolv1.LimitResponseTypeQueue; {
	case queues && response.Queuing == nil:
		c.Required(p.Child("queuing"), "say how to queue: {} takes the defaults")
	case queues:
		queuing(c, p.Child("queuing"), response.Queuing)
	case response.Type == flowcontrolv1.LimitResponseTypeReject && response.Queuing != nil:
		c.Forbidden(p.Child("queuing"), "the level rejects what exceeds its limit: remove this, or use the type Queue")
	default:
		strayMember(c, p.Child("queuing"), response.Queuing != nil)
	}
}

func queuing(c *report.Collector, p *report.Path, q *flowcontrolv1.QueuingConfiguration) {
	c.InRange(p.Child("queueLengthLimit"), int64(q.QueueLengthLimit), 1, math.MaxInt32)
	c.InRange(p.Child("queues"), int64(q.Queues), 1, maxQueues)
	switch {
	case q.HandSize < 1 || q.HandSize > q.Queues:
		c.Invalid(p.Child("handSize"), q.HandSize, "use a number from 1 to that of the queues, %d", q.Queues)
	case math.Log2(float64(q.Queues))*float64(q.HandSize) > maxHandBits:
		c.Invalid(p.Child("handSize"), q.HandSize, "there are more than 2^%d ways to deal such a hand: use a smaller one, or fewer queues", maxHandBits)
	}
}

// mandatoryLevel holds the two levels that every server has to their built-in specs.
func mandatoryLevel(c *report.Collector, p *report.Path, level *priorityLevel) {
	const exempt = flowcontrolv1.PriorityLevelConfigurationNameExempt
	if (level.Name == exempt) != (level.Spec.Type == flowcontrolv1.PriorityLevelEnablementExempt) {
		c.Invalid(p.Child("type"), string(level.Spec.Type), "the level %q has the type Exempt, and no other may: change the type or the name", exempt)
	}

	var builtin flowcontrolv1.PriorityLevelConfigurationSpec
	switch level.Name {
	case exempt:
		builtin.Type, builtin.Exempt = flowcontrolv1.PriorityLevelEnablementExempt, level.Spec.Exempt // its shares may be tuned
	case flowcontrolv1.PriorityLevelConfigurationNameCatchAll:
		builtin.Type, builtin.Limited = flowcontrolv1.PriorityLevelEnablementLimited, &flowcontrolv1.LimitedPriorityLevelConfiguration{
			NominalConcurrencyShares: ptr.To[int32](5),
			LendablePercent:          ptr.To[int32](0),
			LimitResponse:            flowcontrolv1.LimitResponse{Type: flowcontrolv1.LimitResponseTypeReject},
		}
	default:
		return
	}
	keepBuiltin(c, "level", level.Name, level.Spec, builtin)
}

// keepBuiltin requires the spec of a mandatory schema or level to be the built-in one.
func keepBuiltin[Spec any](c *report.Collector, what, name string, spec, builtin Spec) {
	var differ changes.Differ
	if changes.Compare(&differ, field.NewPath("spec"), builtin, spec); len(differ.Changes) > 0 {
		c.Invalid(report.Root("spec"), field.OmitValueType{}, "the %s %q must keep its built-in spec: use another name, or undo %s", what, name, changes.Describe(differ.Changes))
	}
}

func validatePriorityLevelStatus(c *report.Collector, level, _ *priorityLevel) {
	var types lists.Seen[string]
	for i, condition := range level.Status.Conditions {
		conditionType(c, i, string(condition.Type), &types)
	}
}

// conditionType requires a type that no earlier condition has.
func conditionType(c *report.Collector, index int, name string, earlier *lists.Seen[string]) {
	p := report.Root("status").Child("conditions").Index(index).Child("type")
	c.Present(p, name, "the condition a type")
	if earlier.Again(name) {
		c.Duplicate(p, name, "another condition has this type: keep one")
	}
}
