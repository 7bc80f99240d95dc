package validation

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/meta"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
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

func nilObject() field.ErrorList {
	return field.ErrorList{{Type: field.ErrorTypeRequired, BadValue: "", Detail: "an argument is nil: pass an object"}}
}

func (r *run) finishCreate(m *metav1.ObjectMeta) {
	if len(r.Errors) == 0 {
		meta.URLPrefix(&r.Collector, m)
	}
}
