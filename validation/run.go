package validation

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// run is the state of one call.
type run struct {
	report.Collector
	options options.Set
}

func start(opts []Option) *run {
	set := options.Apply(opts)
	return &run{report.Collector{ObjectPaths: set.ObjectPaths}, set}
}

// nilObject is the answer for a nil argument, which is at path if it is embedded.
func nilObject(path *field.Path) field.ErrorList {
	var c report.Collector
	c.Required(report.Under(path), "the object is nil: give one")
	return c.Errors
}

func (r *run) finishCreate(m *metav1.ObjectMeta) {
	if len(r.Errors) == 0 {
		meta.URLPrefix(&r.Collector, m)
	}
}
