// Package load creates the objects of files in a new cluster.
package load

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/server"
)

// manager owns the fields of what is loaded.
const manager = "kuberules"

// stages orders the kinds. Those that are not listed are of stage 0.
func stages() map[string]int {
	return map[string]int{
		// Other objects need these.
		"Namespace": -1, "CustomResourceDefinition.apiextensions.k8s.io": -1,
		// Admission plugins complete these from other objects.
		"Pod": 1, "PersistentVolumeClaim": 1, "Ingress.networking.k8s.io": 1,
		// These would refuse later objects, until a controller or a webhook runs.
		"ResourceQuota": 2,
		"MutatingWebhookConfiguration.admissionregistration.k8s.io":     2,
		"ValidatingWebhookConfiguration.admissionregistration.k8s.io":   2,
		"MutatingAdmissionPolicyBinding.admissionregistration.k8s.io":   2,
		"ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io": 2,
	}
}

// Paths creates the objects in files, and in the manifests under directories. It stops at the first error.
// waitForControllers is called before the first object of each namespace, which may need the default ServiceAccount.
func Paths(srv *server.Server, user *authenticationv1.UserInfo, paths []string, waitForControllers func()) error {
	settings := srv.Settings()
	objects, err := readAll(paths, &settings)
	if err != nil {
		return err
	}
	stage := stages()
	slices.SortStableFunc(objects, func(a, b object) int {
		return cmp.Compare(stage[a.kind.GroupKind().String()], stage[b.kind.GroupKind().String()])
	})
	l := loader{srv, user, waitForControllers, map[identity]object{}, sets.New[string]()}
	for _, obj := range objects {
		if err := l.create(obj); err != nil {
			return fmt.Errorf("%s: %s %q: %w", obj.place, obj.kind.Kind, obj.name, err)
		}
	}
	return nil
}

type loader struct {
	server             *server.Server
	user               *authenticationv1.UserInfo
	waitForControllers func()

	created map[identity]object
	// prepared are the namespaces that are ready for objects.
	prepared sets.Set[string]
}

type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

func (l loader) create(obj object) error {
	kind := l.server.Kinds().Named(metav1.TypeMeta{APIVersion: obj.kind.GroupVersion().String(), Kind: obj.kind.Kind})
	if kind == nil {
		return fmt.Errorf("the cluster has no such kind in %q: load its definition too", obj.kind.GroupVersion())
	}
	r := server.Request{
		Verb: server.Create, User: l.user, Resource: obj.kind.GroupVersion().WithResource(kind.Resource), Body: obj.json,
		Options: metav1.PatchOptions{FieldManager: manager, FieldValidation: metav1.FieldValidationStrict},
	}
	if kind.Namespaced() {
		r.Namespace = cmp.Or(obj.namespace, metav1.NamespaceDefault)
		if err := l.prepareNamespace(r.Namespace); err != nil {
			return err
		}
	}
	id := identity{obj.kind.GroupKind(), r.Namespace, obj.name}
	if earlier, again := l.created[id]; again && obj.name != "" {
		if bytes.Equal(earlier.json, obj.json) {
			return nil
		}
		return fmt.Errorf("%s has it too, with other content: remove one", earlier.place)
	}
	l.created[id] = obj

	_, err := l.server.Do(context.Background(), r)
	if apierrors.IsAlreadyExists(err) { // every cluster has it, as it has the namespace default
		r.Verb, r.Name, r.PatchType = server.Patch, obj.name, types.MergePatchType
		_, err = l.server.Do(context.Background(), r)
	}
	return err
}

func (l loader) prepareNamespace(name string) error {
	if l.prepared.Has(name) {
		return nil
	}
	l.prepared.Insert(name)
	defer l.waitForControllers()
	if _, exists := l.server.Objects().Get(schema.GroupKind{Kind: "Namespace"}, "", name); exists {
		return nil
	}
	_, err := l.server.Do(context.Background(), server.Request{
		Verb: server.Create, Resource: corev1.SchemeGroupVersion.WithResource("namespaces"), DefaultManager: manager,
		Object: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}},
	})
	return err
}
