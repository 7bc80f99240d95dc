// Package setspec checks the fields of a StatefulSet that configure its controller.
// They stand apart from package apps because package statefulset, which that
// imports, refuses to work with the same values.
package setspec

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

// Settings are those fields. An empty one stands for its default.
type Settings struct {
	Replicas, MinReadySeconds, Start int32
	Management                       string
	WhenDeleted, WhenScaled          string
	Strategy                         string
	Rolling                          *appsv1.RollingUpdateStatefulSetStrategy
}

// Allowed says which of the gated values the server takes.
type Allowed struct{ MaxUnavailable, Recreate, Retention bool }

// AllowedBy returns what a cluster takes in a new set.
func AllowedBy(on *feature.Set) Allowed {
	return Allowed{
		MaxUnavailable: on.On(feature.MaxUnavailableStatefulSet),
		Recreate:       on.On(feature.StatefulSetRecreateStrategy),
		Retention:      on.On(feature.StatefulSetAutoDeletePVC),
	}
}

const (
	orderedReady, parallel            = "OrderedReady", "Parallel"
	retain, remove                    = "Retain", "Delete"
	rollingUpdate, onDelete, recreate = "RollingUpdate", "OnDelete", "Recreate"
)

// Check checks the settings of the spec at p.
func Check(c *report.Collector, p *report.Path, s *Settings, allowed Allowed) {
	c.NotNegative(p.Child("replicas"), int64(s.Replicas))
	c.NotNegative(p.Child("minReadySeconds"), int64(s.MinReadySeconds))
	c.NotNegative(p.Child("ordinals").Child("start"), int64(s.Start))
	if s.Management != "" && s.Management != orderedReady && s.Management != parallel {
		c.Invalid(p.Child("podManagementPolicy"), s.Management, "use %s", report.Choices(orderedReady, parallel))
	}
	retention := p.Child("persistentVolumeClaimRetentionPolicy")
	report.EmptyOrOneOf(c, retention.Child("whenDeleted"), s.WhenDeleted, retain, remove)
	report.EmptyOrOneOf(c, retention.Child("whenScaled"), s.WhenScaled, retain, remove)
	strategy(c, p.Child("updateStrategy"), s, allowed)
}

func strategy(c *report.Collector, p *report.Path, s *Settings, allowed Allowed) {
	rolling := p.Child("rollingUpdate")
	switch kind := cmp.Or(s.Strategy, rollingUpdate); {
	case kind == recreate && !allowed.Recreate:
		c.Invalid(p.OddKey(report.NoField, "type"), kind, "use the type %s; this one needs the feature gate StatefulSetRecreateStrategy of 1.37", report.Choices(rollingUpdate, onDelete))
	case kind != rollingUpdate && kind != onDelete && kind != recreate:
		c.Invalid(p.OddKey(report.NoField, "type"), kind, "use the type %s", report.Choices(rollingUpdate, onDelete))
	case s.Rolling == nil:
	case kind != rollingUpdate:
		c.Invalid(rolling, field.OmitValueType{}, "there are no settings under %s: remove it", kind)
	default:
		c.NotNegative(rolling.Child("partition"), int64(ptr.Deref(s.Rolling.Partition, 0)))
		if s.Rolling.MaxUnavailable != nil && allowed.MaxUnavailable {
			maxUnavailable(c, rolling.Child("maxUnavailable"), *s.Rolling.MaxUnavailable)
		}
	}
}

func maxUnavailable(c *report.Collector, p *report.Path, value intstr.IntOrString) {
	if value.Type != intstr.String {
		if value.IntVal < 1 {
			c.Invalid(p, value.IntVal, "use 1 or more")
		}
		return
	}
	if percent, ok := rules.Percent(value); !ok || percent < 1 || percent > 100 {
		c.Invalid(p, value.StrVal, `use a percentage from "1%%" to "100%%", or a number without quotes`)
	}
}
