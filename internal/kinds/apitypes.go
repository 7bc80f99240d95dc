package kinds

import (
	"cmp"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
)

// twinType is the type that k8s.io/api has for a kind whose own type is ours.
type twinType struct {
	reflect.Type
	from func(twin runtime.Object) runtime.Object
	to   func(own, like runtime.Object) runtime.Object
}

// twin makes a twinType. apiVersion is given for a type that is not of the preferred
// version, as typed clients leave it out and our own type would then lose it.
func twin[Twin, Own runtime.Object](from func(Twin) Own, to func(Own) Twin, apiVersion string) twinType {
	return twinType{
		Type: reflect.TypeFor[Twin]().Elem(),
		from: func(obj runtime.Object) runtime.Object {
			own := from(obj.(Twin))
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

func (k *Kind) with(t twinType) *Kind {
	k.twins = append(k.twins, t)
	return k
}

func (k *Kind) twin(t reflect.Type) *twinType {
	for i := range k.twins {
		if k.twins[i].Type == t {
			return &k.twins[i]
		}
	}
	return nil
}
