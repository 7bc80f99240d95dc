package rules

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/diff"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// Adapt makes the rules of one type take any [Object], so that no rule asserts a type.
// Their functions must be given objects of the type P, or nil for old. Only
// NormalizeForOwnership, Compare, Pods, Scale, Status and its Meta stay nil: the others
// then do nothing.
func Adapt[P Object](k Kind[P]) Kind[Object] {
	adapted := Kind[Object]{
		Meta:    k.Meta,
		Write:   adaptWrite(k.Write),
		Storage: adaptStorage(k.Storage),
		Diff:    adaptDiff(k.Diff),
		Text:    k.Text,
		Parts:   adaptParts(k.Parts),
	}
	if k.Pods != nil {
		adapted.Pods = func(obj Object) Pods { return k.Pods(obj.(P)) }
	}
	if s := k.Status; s != nil {
		adapted.Status = &Status[Object]{
			Copy: func(to, from Object) { s.Copy(to.(P), from.(P)) },
			Meta: s.Meta, KeepsMetadata: s.KeepsMetadata, ReadOnCreate: s.ReadOnCreate, KeptOnCreate: s.KeptOnCreate, Ungated: s.Ungated,
			Prepare: onPair(s.Prepare), Validate: onPair(s.Validate), Warn: onPair(s.Warn), Breaches: onOne(s.Breaches),
		}
	}
	if s := k.Scale; s != nil {
		adapted.Scale = &Scale[Object]{
			Path: s.Path,
			Get:  func(obj Object) (autoscalingv1.ScaleSpec, autoscalingv1.ScaleStatus, error) { return s.Get(obj.(P)) },
			Set:  func(obj Object, replicas int32) { s.Set(obj.(P), replicas) },
		}
	}
	return adapted
}

func adaptWrite[P Object](w Write[P]) Write[Object] {
	if w.DefaultOld == nil {
		w.DefaultOld = w.Default
	}
	adapted := Write[Object]{
		Readable: func(obj Object) *field.Error {
			if w.Readable == nil {
				return nil
			}
			return w.Readable(obj.(P))
		},
		Default:       changeFor(w.Default),
		DefaultOld:    changeFor(w.DefaultOld),
		NewGeneration: func(obj, old Object) bool { return w.NewGeneration != nil && w.NewGeneration(obj.(P), old.(P)) },
		Prepare:       onPair(w.Prepare),
		Validate:      onPair(w.Validate),
		Warn:          onPair(w.Warn),
		Breaches:      onOne(w.Breaches),
		Store:         onPair(w.Store),
		Ungated:       w.Ungated,
		AsSent:        w.AsSent,
		Derived:       func(obj Object) bool { return w.Derived != nil && w.Derived(obj.(P)) },
	}
	if w.NormalizeForOwnership != nil {
		adapted.NormalizeForOwnership = changeFor(w.NormalizeForOwnership)
	}
	return adapted
}

func adaptStorage[P Object](s Storage[P]) Storage[Object] {
	return Storage[Object]{
		Identify: changeOne(s.Identify), Anonymize: changeOne(s.Anonymize), Settle: changePair(s.Settle),
		DropPlaceholders: func(obj Object) bool { return s.DropPlaceholders != nil && s.DropPlaceholders(obj.(P)) },
	}
}

func adaptDiff[P Object](d Diff[P]) Diff[Object] {
	adapted := Diff[Object]{
		Inherit: changePair(d.Inherit),
		Counter: d.Counter,
		Consequences: func(c *report.Collector, obj, old Object) Consequences {
			if d.Consequences == nil {
				return Consequences{}
			}
			typed, _ := obj.(P)
			typedOld, _ := old.(P)
			return d.Consequences(c, typed, typedOld)
		},
		RollsOnUpgrade: func(from, to *report.Collector, stored, read Object) bool {
			return d.RollsOnUpgrade != nil && d.RollsOnUpgrade(from, to, stored.(P), read.(P))
		},
	}
	if d.Compare != nil {
		adapted.Compare = func(differ *diff.Differ, desired, live Object) { d.Compare(differ, desired.(P), live.(P)) }
	}
	return adapted
}

func changeOne[P Object](change func(P)) func(Object) {
	return func(obj Object) {
		if change != nil {
			change(obj.(P))
		}
	}
}

func changeFor[P Object](change func(*feature.Set, P)) func(*feature.Set, Object) {
	return func(on *feature.Set, obj Object) {
		if change != nil {
			change(on, obj.(P))
		}
	}
}

func changePair[P Object](change func(P, P)) func(Object, Object) {
	return func(obj, other Object) {
		if change != nil {
			change(obj.(P), other.(P))
		}
	}
}

func onOne[P Object](rule func(*report.Collector, P)) func(*report.Collector, Object) {
	return func(c *report.Collector, obj Object) {
		if rule != nil {
			rule(c, obj.(P))
		}
	}
}

func onPair[P Object](rule func(*report.Collector, P, P)) func(*report.Collector, Object, Object) {
	return func(c *report.Collector, obj, old Object) {
		if typedOld, _ := old.(P); rule != nil {
			rule(c, obj.(P), typedOld)
		}
	}
}
