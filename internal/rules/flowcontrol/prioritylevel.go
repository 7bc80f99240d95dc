package flowcontrol

import (
	"math"
	"reflect"
	"slices"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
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
		Meta: meta.Kind{Generations: true}.Always,
		Write: rules.Write[*priorityLevel]{
			Default:  defaultPriorityLevel,
			Validate: validatePriorityLevel,
		},
		Status: &rules.Status[*priorityLevel]{
			Copy:          func(to, from *priorityLevel) { to.Status = from.Status },
			KeepsMetadata: true,
			Validate:      validatePriorityLevelStatus,
		},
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
	const zeroShares = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares"
	if _, ok := level.Annotations[zeroShares]; ok {
		c.Forbidden(report.Root("metadata").Child("annotations").OddKey(report.NoKey, zeroShares), "v1 keeps a nominalConcurrencyShares of 0 anyway: remove %s", zeroShares)
	}
	before := &flowcontrolv1.PriorityLevelConfigurationSpec{}
	if old != nil {
		before = &old.Spec
	}
	levelSpec(c, report.Root("spec"), &level.Spec, before)
	mandatoryLevel(c, level)
	if old != nil {
		validatePriorityLevelStatus(c, level, old) // the server keeps it, and checks it again
	}
}

// levelSpec takes an empty old spec for a new level.
func levelSpec(c *report.Collector, p *report.Path, spec, old *flowcontrolv1.PriorityLevelConfigurationSpec) {
	const limited, exempt = flowcontrolv1.PriorityLevelEnablementLimited, flowcontrolv1.PriorityLevelEnablementExempt
	known, retyped := unionType(c, p.Child("type"), spec.Type, limited, exempt), spec.Type != old.Type
	if spec.Exempt != nil && member(c, p.Child("exempt"), spec.Type, exempt, known || declarativeRulesApply(c, retyped, spec.Exempt, old.Exempt)) {
		shares(c, p.Child("exempt"), *spec.Exempt.NominalConcurrencyShares, *spec.Exempt.LendablePercent)
	}

	limits, at := spec.Limited, p.Child("limited")
	if limits == nil {
		if spec.Type == limited {
			c.Required(at, "give the limits of the level")
		}
		return
	}
	used := member(c, at, spec.Type, limited, known || declarativeRulesApply(c, retyped, limits, old.Limited))
	if used {
		shares(c, at, *limits.NominalConcurrencyShares, *limits.LendablePercent)
		c.NotNegative(at.Child("borrowingLimitPercent"), int64(ptr.Deref(limits.BorrowingLimitPercent, 0)))
	}
	changed := declarativeRulesApply(c, old.Limited == nil, limits.LimitResponse, ptr.Deref(old.Limited, *limits).LimitResponse)
	if used || changed {
		limitResponse(c, at.Child("limitResponse"), &limits.LimitResponse, used, changed)
	}
}

// declarativeRulesApply reports whether the declared rules apply to a field. They pass over one that
// an update leaves alone, unless something else makes it new.
func declarativeRulesApply[T any](c *report.Collector, isNew bool, value, old T) bool {
	return rules.DeclarativeValidation(c) && (isNew || !reflect.DeepEqual(value, old))
}

// unionType checks the field that chooses among its neighbours, and reports whether it is valid.
func unionType[S ~string](c *report.Collector, p *report.Path, value S, allowed ...S) bool {
	if c.On(feature.RequiredLevelTypes) {
		report.RequiredOneOf(c, p, value, allowed...)
	} else {
		report.OneOf(c, p, value, allowed...)
	}
	return slices.Contains(allowed, value)
}

// member reports whether a field that is set is the one for the chosen type, and
// otherwise forbids it if exclusive is set.
func member[S ~string](c *report.Collector, p *report.Path, chosen, own S, exclusive bool) bool {
	if chosen != own && exclusive {
		c.Forbidden(p, "belongs to the type %s: remove it, or use that type", own)
	}
	return chosen == own
}

func shares(c *report.Collector, p *report.Path, nominal, lendablePercent int32) {
	c.NotNegative(p.Child("nominalConcurrencyShares"), int64(nominal))
	c.InRange(p.Child("lendablePercent"), int64(lendablePercent), 0, 100)
}

// limitResponse checks only which fields are set, unless the level uses the response.
func limitResponse(c *report.Collector, p *report.Path, response *flowcontrolv1.LimitResponse, used, exclusive bool) {
	const queue = flowcontrolv1.LimitResponseTypeQueue
	known := (used || response.Type == "") && unionType(c, p.Child("type"), response.Type, queue, flowcontrolv1.LimitResponseTypeReject)
	switch p := p.Child("queuing"); {
	case response.Queuing == nil && response.Type == queue:
		c.Required(p, "say how to queue: {} takes the defaults")
	case response.Queuing != nil && member(c, p, response.Type, queue, known || exclusive) && used:
		queuing(c, p, response.Queuing)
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

// mandatoryLevel requires the two levels that every server has to keep their built-in specs.
func mandatoryLevel(c *report.Collector, level *priorityLevel) {
	const exempt = flowcontrolv1.PriorityLevelConfigurationNameExempt
	if (level.Name == exempt) != (level.Spec.Type == flowcontrolv1.PriorityLevelEnablementExempt) {
		c.Invalid(report.Root("spec").Child("type"), string(level.Spec.Type), "the level %q has the type Exempt, and no other may: change the type or the name", exempt)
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

func validatePriorityLevelStatus(c *report.Collector, level, _ *priorityLevel) {
	var types lists.Seen[string]
	for i, condition := range level.Status.Conditions {
		conditionType(c, i, string(condition.Type), &types)
	}
}
