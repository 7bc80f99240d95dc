package custom

import (
	"errors"
	"math"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

// scalePaths say where an object has the fields of a Scale. They begin with a dot, as do the server's errors about them.
type scalePaths apiextensionsv1.CustomResourceSubresourceScale

// scalePaths returns nil for a version without the subresource.
func (v *Version) scalePaths() *scalePaths {
	if v.Subresources == nil {
		return nil
	}
	return (*scalePaths)(v.Subresources.Scale)
}

func (s *scalePaths) subresource() *rules.Scale[*rules.Untyped] {
	return &rules.Scale[*rules.Untyped]{
		Path: splitPath(s.SpecReplicasPath),
		Get: func(obj *rules.Untyped) (autoscalingv1.ScaleSpec, autoscalingv1.ScaleStatus, error) {
			wanted, errWanted := replicasAt(obj.Content, s.SpecReplicasPath)
			current, errCurrent := replicasAt(obj.Content, s.StatusReplicasPath)
			selector, errSelector := s.selector(obj.Content)
			return autoscalingv1.ScaleSpec{Replicas: int32(wanted)}, autoscalingv1.ScaleStatus{Replicas: int32(current), Selector: selector},
				errors.Join(errWanted, errCurrent, errSelector)
		},
		Set: func(obj *rules.Untyped, replicas int32) {
			if obj.Content == nil {
				obj.Content = map[string]any{}
			}
			_ = unstructured.SetNestedField(obj.Content, int64(replicas), splitPath(s.SpecReplicasPath)...) // Get fails for such an object
		},
	}
}

func replicasAt(content map[string]any, path string) (int64, error) {
	n, _, err := unstructured.NestedInt64(content, splitPath(path)...)
	return n, err
}

func (s *scalePaths) selector(content map[string]any) (string, error) {
	if s.LabelSelectorPath == nil {
		return "", nil
	}
	selector, _, err := unstructured.NestedString(content, splitPath(*s.LabelSelectorPath)...)
	return selector, err
}

func (s *scalePaths) checkSpec(c *report.Collector, obj map[string]any) {
	checkReplicas(c, obj, s.SpecReplicasPath)
}

func (s *scalePaths) checkStatus(c *report.Collector, obj map[string]any) {
	checkReplicas(c, obj, s.StatusReplicasPath)
	if _, err := s.selector(obj); err != nil {
		c.Invalid(scalePath(*s.LabelSelectorPath), field.OmitValueType{}, "the scale subresource reads its selector here: use a string")
	}
}

func checkReplicas(c *report.Collector, obj map[string]any, path string) {
	if n, err := replicasAt(obj, path); err != nil {
		c.Invalid(scalePath(path), field.OmitValueType{}, "the scale subresource reads its replicas here: use a whole number")
	} else {
		c.InRange(scalePath(path), n, 0, math.MaxInt32)
	}
}

func scalePath(dotted string) *report.Path {
	return report.Root(strings.TrimPrefix(dotted, ".")).ReportedAt(report.Root(dotted))
}

func splitPath(dotted string) []string { return strings.Split(strings.TrimPrefix(dotted, "."), ".") }
