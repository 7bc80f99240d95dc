package storage

import (
	storagev1 "k8s.io/api/storage/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// AttributesClass returns the rules of the kind VolumeAttributesClass.
func AttributesClass() rules.Kind[*storagev1.VolumeAttributesClass] {
	return rules.Kind[*storagev1.VolumeAttributesClass]{
		Meta:  meta.Kind{}.Always,
		Write: rules.Write[*storagev1.VolumeAttributesClass]{Validate: validateAttributesClass},
		Diff: rules.Diff[*storagev1.VolumeAttributesClass]{
			Inherit: func(desired, live *storagev1.VolumeAttributesClass) {
				meta.InheritFinalizer(&desired.Finalizers, live.Finalizers, "kubernetes.io/vac-protection")
			},
		},
	}
}

func validateAttributesClass(c *report.Collector, class, old *storagev1.VolumeAttributesClass) {
	driverName(c, report.Root("driverName"), class.DriverName)
	p := report.Root("parameters")
	if len(class.Parameters) == 0 {
		c.Required(p, "give at least one parameter for the driver")
	}
	parameters(c, p, class.Parameters)
	if old != nil {
		rules.ForbidChange(c, report.Root("driverName"), class.DriverName, old.DriverName)
		rules.ForbidChange(c, p, class.Parameters, old.Parameters)
		if len(class.Parameters)+len(old.Parameters) == 0 && (class.Parameters == nil) != (old.Parameters == nil) {
			c.Forbidden(p, rules.CannotChange, "an empty map for none")
		}
	}
}
