// Package patching runs a request that names its field manager: it works out the object
// that a patch or an apply amounts to and who then owns its fields, and hands that
// object to package request.
package patching

import (
	"cmp"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/request/fieldmanager"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// Write is one request. None of what it is given is changed. Use it once.
type Write struct {
	// Type is empty for a create or an update, which sends Object. A patch sends Patch.
	Type   types.PatchType
	Patch  []byte
	Object runtime.Object

	// Live is nil, or a nil pointer, if nothing is stored yet.
	Live runtime.Object
	// Sent and Stored stand in for Object and Live where those are decoded already. Sent is taken over.
	Sent, Stored kinds.Object

	Manager string
	Options options.Set
	Env     request.Environment
	// Now dates the managedFields that the write changes. It may be nil.
	Now *metav1.Time

	// Unclassified is set with a BadRequest to which a server gives the code 500.
	Unclassified bool

	kind    *kinds.Kind
	version schema.GroupVersionKind
	// old is Live as the server reads it. It is the zero value if there is none.
	old kinds.Object
	// entries are the managedFields to store.
	entries fieldmanager.Entries
	// defaulted is set once the sent object has all the defaults that it is to get.
	defaulted bool
	// ignored are the paths of unknown and repeated fields that were lost before the object was decoded.
	ignored []string
	// errors are the causes of a refusal that comes before package request is reached.
	errors field.ErrorList
}

// Admit runs the whole request, and returns what the server would store.
func (w *Write) Admit() (kinds.Object, request.Answer, error) {
	r, err := w.request()
	if err != nil {
		return kinds.Object{}, request.Answer{Errors: w.errors}, err
	}
	answer, err := r.Admit()
	if err != nil {
		return kinds.Object{}, answer, err
	}
	r.Object.Typed.SetSelfLink("") // which only a dry run keeps
	w.keepEntries(r)
	return r.Object, answer, nil
}

// Merged is a write before the server has prepared and judged it.
type Merged struct {
	// Live is nil if there is none.
	Object, Live runtime.Object
	// OwnersChange is set if the managedFields would differ by more than their times.
	OwnersChange bool
}

// Merge works out the object that the server would go on to judge.
func (w *Write) Merge() (Merged, error) {
	r, err := w.request()
	if err != nil {
		return Merged{}, err
	}
	merged := Merged{Object: whole(r.Object)}
	if !w.creates() {
		merged.Live, merged.OwnersChange = whole(r.Old), !w.entries.Same(r.Old.Typed.GetManagedFields())
	}
	return merged, nil
}

// whole returns obj in the cheapest form that holds all its fields.
func whole(obj kinds.Object) runtime.Object {
	if len(obj.Newer) == 0 {
		return obj.Typed
	}
	content, _ := obj.Unstructured() // it has been JSON
	content.SetGroupVersionKind(obj.Kind.GroupVersionKind)
	return content
}

// request returns the create or update that w amounts to.
func (w *Write) request() (*request.Request, error) {
	if err := w.checkOptions(); err != nil {
		return nil, err
	}
	if err := w.readLive(); err != nil {
		return nil, err
	}
	if w.Type == types.ApplyPatchType {
		if err := w.readYAML(); err != nil {
			return nil, err
		}
	}
	obj, err := w.object()
	if err != nil {
		return nil, err
	}
	if err := w.checkPreconditions(obj.Typed); err != nil {
		return nil, err
	}
	if w.Type != "" && !w.creates() {
		*kinds.TypeMeta(obj.Typed) = *kinds.TypeMeta(w.old.Typed) // which a typed client leaves empty
	}
	obj.Typed.SetManagedFields(w.entries)
	obj.Unknown = append(obj.Unknown, w.ignored...)
	r, err := request.Of(w.operation(), obj, w.old, w.Options)
	if err != nil {
		return nil, err
	}
	r.Env, r.Subresource, r.Defaulted = w.Env, w.Options.Write.Subresource, w.defaulted
	return r, nil
}

func (w *Write) object() (kinds.Object, error) {
	switch {
	case w.Options.Write.Subresource == kinds.Scale:
		return w.scaled()
	case w.Type == types.ApplyPatchType:
		return w.applied()
	case w.Type != "":
		return w.patched()
	}
	return w.replaced()
}

func (w *Write) operation() request.Operation {
	switch {
	case w.creates():
		return request.Create
	case w.Options.Write.Subresource == kinds.Status:
		return request.UpdateStatus
	}
	return request.Update
}

func (w *Write) creates() bool { return w.old.Typed == nil }

func (w *Write) checkOptions() error {
	if len(w.Patch) > decode.MaxRequest {
		return apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("the patch has %d bytes, and the server takes %d", len(w.Patch), decode.MaxRequest))
	}
	sent := metav1.PatchOptions{FieldManager: w.Manager}
	if w.Options.Write.Force {
		sent.Force = &w.Options.Write.Force
	}
	// Each character that is not printable gets an error that repeats the whole name.
	sent.FieldManager = sent.FieldManager[:min(len(sent.FieldManager), 2*metavalidation.FieldManagerMaxLength)]
	if errs := metavalidation.ValidatePatchOptions(&sent, w.Type); len(errs) > 0 {
		return w.invalid(schema.GroupKind{Group: metav1.GroupName, Kind: "PatchOptions"}, "", errs)
	}
	return nil
}

func (w *Write) readLive() (err error) {
	subresource := w.Options.Write.Subresource
	if request.IsNil(w.Live) && w.Stored.Kind == nil {
		if subresource != "" || (w.Type != "" && w.Type != types.ApplyPatchType) {
			return request.BadRequest("the live object is nil: only an apply to the object itself creates one")
		}
		return nil
	}
	if w.Stored.Kind != nil {
		w.old = w.Stored.DeepCopy()
	} else if w.old, err = request.Copy(w.Live, &w.Options); err != nil {
		return request.BadRequest("live object: %v", err)
	}
	w.setKind(w.old)
	if !w.kind.Serves(subresource) {
		return request.BadRequest("the kind %s has no %s: write to the object itself", w.kind.Kind, subresource)
	}
	w.kind.Rules.DefaultOld(&w.Options.Features, w.old.Typed)
	return nil
}

// setKind takes the kind and the version of the request from obj.
func (w *Write) setKind(obj kinds.Object) {
	w.kind = obj.Kind
	w.version = schema.FromAPIVersionAndKind(cmp.Or(kinds.TypeMeta(obj.Typed).APIVersion, obj.Kind.APIVersions[0]), obj.Kind.Kind)
}

// checkPreconditions refuses an object that is meant for another state than the live one.
func (w *Write) checkPreconditions(obj metav1.Object) error {
	uid := obj.GetUID()
	if w.creates() {
		if uid != "" && w.Type == types.ApplyPatchType {
			return w.conflict(obj, "the configuration has the uid %q, and there is no such object: remove the uid to create one", uid)
		}
		return nil
	}
	if sent, stored := obj.GetName(), w.old.Typed.GetName(); sent != stored {
		return request.BadRequest("the request is for %.80q, and the object would be called %.80q: a write keeps the name", stored, sent)
	}
	// In a patch of the object, another uid is a change to a frozen field, which the rules report.
	isPrecondition := w.Type == "" || w.Options.Write.Subresource == kinds.Scale
	if stored := w.old.Typed.GetUID(); isPrecondition && uid != "" && stored != "" && uid != stored {
		return w.conflict(obj, "the request has the uid %q and the stored object %q: get the object again", uid, stored)
	}
	switch sent, stored := obj.GetResourceVersion(), w.old.Typed.GetResourceVersion(); {
	case sent == stored, stored == "":
	case sent != "" && sent != "0":
		return w.conflict(obj, "the request has the resourceVersion %q and the stored object %q: get the object again", sent, stored)
	case w.kind.Is(kinds.NeedsResourceVersion):
		fault := field.Invalid(field.NewPath("metadata", "resourceVersion"), sent, "an update of this kind needs one: get the object first")
		byResource := schema.GroupKind{Group: w.kind.Group, Kind: w.kind.Resource} // as a server names it here
		return w.invalid(byResource, obj.GetName(), field.ErrorList{fault})
	default:
		obj.SetResourceVersion(stored)
	}
	return nil
}

// keepEntries gives the stored object its managedFields. A write that changes nothing renews no time.
func (w *Write) keepEntries(r *request.Request) {
	stored := r.Object
	if !w.creates() && stored.Typed.GetGeneration() == w.old.Typed.GetGeneration() && w.entries.Same(w.old.Typed.GetManagedFields()) {
		stored.Typed.SetManagedFields(w.old.Typed.GetManagedFields())
		if quantity.DeepEqual(stored.Typed, w.old.Typed) && quantity.DeepEqual(stored.Newer, w.old.Newer) {
			return
		}
	}
	stored.Typed.SetManagedFields(w.entries)
}

func (w *Write) invalid(kind schema.GroupKind, name string, errs field.ErrorList) error {
	w.errors = errs
	return apierrors.NewInvalid(kind, name, errs)
}

func (w *Write) conflict(obj metav1.Object, format string, args ...any) error {
	return apierrors.NewConflict(w.kind.GroupResource(), obj.GetName(), fmt.Errorf(format, args...))
}
