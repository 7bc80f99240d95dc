package kinds

import (
	"cmp"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
)

// apiType is the type that k8s.io/api has for a kind whose own type is ours.
type apiType struct {
	reflect.Type
	from func(api runtime.Object) runtime.Object
	to   func(own, like runtime.Object) runtime.Object
}

// newAPIType makes an apiType. apiVersion is given for a type that is not of the preferred
// version, as typed clients leave it out and our own type would then lose it.
func newAPIType[API, Own runtime.Object](from func(API) Own, to func(Own) API, apiVersion string) apiType {
	return apiType{
		Type: reflect.TypeFor[API]().Elem(),
		from: func(obj runtime.Object) runtime.Object {
			own := from(obj.(API))
			TypeMeta(own).APIVersion = cmp.Or(TypeMeta(own).APIVersion, apiVersion)
			return own
		},
		to: func(own, like runtime.Object) runtime.Object {
			obj := to(own.(Own))
			if apiVersion != "" {
				*TypeMeta(obj) = *TypeMeta(like)
			}
			return obj
		},
	}
}

func (k *Kind) withAPIType(t apiType) *Kind {
	k.apiTypes = append(k.apiTypes, t)
	return k
}

func (k *Kind) apiTypeOf(t reflect.Type) *apiType {
	for i := range k.apiTypes {
		if k.apiTypes[i].Type == t {
			return &k.apiTypes[i]
		}
	}
	return nil
}
