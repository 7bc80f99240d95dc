package custom

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/kuberules/kuberules/internal/rules"
)

// SelectableValues returns the values of the Selectable fields of obj. An absent one is "".
func (v *Version) SelectableValues(obj *rules.Untyped) fields.Set {
	values := fields.Set{}
	for _, path := range v.Selectable {
		values[path] = ""
		if value, _, _ := unstructured.NestedFieldNoCopy(obj.Content, splitPath(path)...); value != nil {
			values[path] = fmt.Sprint(value)
		}
	}
	return values
}
