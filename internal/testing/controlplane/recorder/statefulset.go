package recorder

import (
	"errors"
	"net/http"

	appsv1 "k8s.io/api/apps/v1"
)

func statefulSets(namespace string) string {
	return "/apis/apps/v1/namespaces/" + namespace + "/statefulsets"
}

func setPath(namespace string, set object) string { return statefulSets(namespace) + "/" + nameOf(set) }

// holdsPods returns an error unless the pods of set outlast their deletion.
// Without nodes, nothing but a finalizer keeps a pod terminating.
func holdsPods(set object) error {
	if len(lookup[[]any](set, "spec", "template", "metadata", "finalizers")) == 0 {
		return errors.New(`the pod template needs a finalizer, such as "example.com/hold"`)
	}
	return nil
}

// patchSpec applies a merge patch to the spec of the object at path.
func (p *plane) patchSpec(path string, spec object) error {
	return p.Call(http.MethodPatch, path, object{"spec": spec}, nil)
}

// observed returns a set, once the controller has acted on its present spec.
func (p *plane) observed(path string) (set appsv1.StatefulSet, err error) {
	err = await("the StatefulSet controller", func() (bool, error) {
		set = appsv1.StatefulSet{}
		err := p.Get(path, &set)
		return set.Status.ObservedGeneration == set.Generation, err
	})
	return set, err
}
