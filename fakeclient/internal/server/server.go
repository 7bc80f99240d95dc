// Package server answers writes to the three kinds on top of a fake client's
// store. It adds to package admission what takes state: names, uids, conflicts,
// patches and field ownership.
//
// A write is worked out in full before the store is touched, so a refusal or a
// dry run leaves no trace in it.
package server

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuberules/kuberules/admission"
)

// A Store holds the objects of one kind for one request. It counts their
// resourceVersion, and may change the objects that it is given.
type Store interface {
	Get(namespace, name string) (*unstructured.Unstructured, error)
	Create(*unstructured.Unstructured) error
	Update(*unstructured.Unstructured) error
	UpdateStatus(*unstructured.Unstructured) error
	// SetManagedFields writes an object of which nothing else has changed.
	SetManagedFields(*unstructured.Unstructured) error
}

// A Server belongs to one fake client. Its methods return the object as it is
// stored afterwards, and are safe for concurrent use.
type Server struct {
	opts []admission.Option

	mu sync.Mutex // held from the read of an object to its write
	// owners stands in for managedFields, which some fakes do not keep or show.
	owners map[identity][]metav1.ManagedFieldsEntry
}

// New returns a server that passes opts to package admission.
func New(opts []admission.Option) *Server {
	return &Server{opts: slices.Clone(opts), owners: map[identity][]metav1.ManagedFieldsEntry{}}
}

// Create answers a POST.
func (s *Server) Create(store Store, r Request) (*unstructured.Unstructured, error) {
	return s.serve(store, r, func(w *write) (*unstructured.Unstructured, error) {
		if r.Object.GetResourceVersion() != "" {
			return nil, badRequest("a new object has no resourceVersion: remove it")
		}
		return w.create(r.Object)
	})
}

// Update answers a PUT.
func (s *Server) Update(store Store, r Request) (*unstructured.Unstructured, error) {
	return s.serve(store, r, func(w *write) (*unstructured.Unstructured, error) {
		err := w.load()
		if apierrors.IsNotFound(err) && r.Kind.Kind == kindEndpoints {
			return w.create(r.Object) // the only one of the three that a PUT creates
		}
		if err != nil {
			return nil, err
		}
		if uid := r.Object.GetUID(); uid != "" && uid != w.old.GetUID() {
			return nil, r.conflict("uid", string(uid), string(w.old.GetUID()))
		}
		if r.Subresource == Scale {
			return w.scale(r.Object)
		}
		return w.update(r.Object)
	})
}

// Patch answers a PATCH, which includes a server-side apply.
func (s *Server) Patch(store Store, r Request) (*unstructured.Unstructured, error) {
	return s.serve(store, r, func(w *write) (*unstructured.Unstructured, error) {
		err := w.load()
		creates := apierrors.IsNotFound(err) && r.isApply() && r.Subresource == ""
		if err != nil && !creates {
			return nil, err
		}
		if r.Subresource == Scale {
			return w.patchScale()
		}
		obj, err := w.patched()
		switch {
		case err != nil:
			return nil, err
		case obj.GetName() != r.Name:
			return nil, badRequest("the request is for %q, and the patched object is called %q", r.Name, obj.GetName())
		case obj.GroupVersionKind() != r.Kind:
			return nil, badRequest("the request is for %q, and the patched object is %q", r.Kind, obj.GroupVersionKind())
		case creates:
			return w.create(obj)
		}
		return w.update(obj)
	})
}

func (s *Server) serve(store Store, r Request, verb func(*write) (*unstructured.Unstructured, error)) (*unstructured.Unstructured, error) {
	if err := r.normalize(); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return verb(&write{Request: r, server: s, store: store})
}

// write is a request under way.
type write struct {
	Request
	server *Server
	store  Store
	old    *unstructured.Unstructured // nil if there is none
	// applied is who owns which field once an apply has been merged.
	applied []metav1.ManagedFieldsEntry
}

func (w *write) load() error {
	if w.Name == "" {
		return badRequest("a request to change one of %s needs a name", w.resource())
	}
	old, err := w.store.Get(w.Namespace, w.Name)
	if err == nil {
		w.old = old
	}
	return err
}

func (w *write) admissionOptions() []admission.Option {
	return append(slices.Clip(w.server.opts), admission.InNamespace(w.Namespace))
}

func (w *write) create(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if obj.GetName() == "" && obj.GetGenerateName() != "" {
		obj.SetName(w.freeName(obj.GetGenerateName()))
	}
	result, err := admission.Create(obj, w.admissionOptions()...)
	if err != nil {
		return nil, err
	}
	obj = result.Object
	if w.exists(obj.GetName()) {
		return nil, apierrors.NewAlreadyExists(w.resource(), obj.GetName())
	}
	obj.SetUID(uuid.NewUUID())
	obj.SetCreationTimestamp(metav1.Now())
	return w.commit(obj, w.store.Create)
}

func (w *write) exists(name string) bool {
	_, err := w.store.Get(w.Namespace, name)
	return err == nil
}

func (w *write) freeName(prefix string) string {
	const suffixLength = 5
	prefix = prefix[:min(len(prefix), validation.DNS1123LabelMaxLength-suffixLength)]
	for {
		if name := prefix + rand.String(suffixLength); !w.exists(name) {
			return name
		}
	}
}

func (w *write) update(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if version := obj.GetResourceVersion(); version != "" && version != w.old.GetResourceVersion() {
		return nil, w.conflict("resourceVersion", version, w.old.GetResourceVersion())
	}
	admit, save := admission.Update[*unstructured.Unstructured], w.store.Update
	if w.Subresource == Status {
		admit, save = admission.UpdateStatus[*unstructured.Unstructured], w.store.UpdateStatus
	}
	result, err := admit(obj, w.old, w.admissionOptions()...)
	if err != nil {
		return nil, err
	}
	return w.commit(result.Object, save)
}

// commit saves an admitted object, unless that would change nothing: controllers
// count on such a write to raise no event.
func (w *write) commit(obj *unstructured.Unstructured, save func(*unstructured.Unstructured) error) (*unstructured.Unstructured, error) {
	if w.isDryRun() {
		return obj, nil
	}
	owners, err := w.ownersAfter(obj)
	if err != nil {
		return nil, err
	}
	if w.isApply() || len(obj.GetManagedFields()) > 0 {
		obj.SetManagedFields(owners)
	}
	changed := w.old == nil || !equality.Semantic.DeepEqual(withOwners(obj, nil), withOwners(w.old, nil))
	if changed {
		if err := save(obj.DeepCopy()); err != nil {
			return nil, err
		}
	}
	w.server.owners[identityOf(obj)] = owners

	stored, err := w.store.Get(w.Namespace, obj.GetName())
	switch {
	case apierrors.IsNotFound(err):
		return obj, nil // the write removed the last finalizer
	case err != nil:
		return nil, err
	case changed && !w.isApply():
		return stored, nil
	}
	return w.correctOwners(stored, owners)
}
