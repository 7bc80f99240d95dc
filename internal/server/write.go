package server

import (
	"errors"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/request/patching"
)

func (c *call) create() error {
	obj, err := c.sent()
	if err != nil {
		return err
	}
	stated, _ := parseRevision(obj.Typed.GetResourceVersion())
	accepted, err := c.admit(patching.Write{Sent: obj})
	switch {
	case err != nil:
		return err
	case stated > 0 && !c.IsDryRun():
		return c.unclassified("a new object has no resourceVersion: remove it")
	}
	return c.commitNew(accepted)
}

func (c *call) update() error {
	obj, err := c.sent()
	if err != nil {
		return err
	}
	if err := c.checkName(obj.Typed); err != nil {
		return err
	}
	old, err := c.load()
	if c.stored == nil {
		return c.updateMissing(obj)
	}
	if err != nil {
		return err
	}
	if _, ok := parseRevision(obj.Typed.GetResourceVersion()); !ok && !c.server.options.Bare {
		return c.unclassified(notARevision, obj.Typed.GetResourceVersion())
	}
	return c.replace(patching.Write{Sent: obj, Stored: old.Object})
}

// updateMissing creates the object if its kind allows that.
func (c *call) updateMissing(obj kinds.Object) error {
	creates := c.kind.Is(kinds.CreatedByUpdate) && c.Subresource == ""
	switch uid := obj.Typed.GetUID(); {
	case uid != "" && (creates || c.settings.Features.On(feature.MissingObjectConflicts)):
		return stale(c.resource(), c.Name, "uid", string(uid), "")
	case !creates:
		return c.notFound()
	}
	return c.createNamed(patching.Write{Sent: obj})
}

func (c *call) checkPatchType() error {
	known := []types.PatchType{types.JSONPatchType, types.MergePatchType, types.ApplyPatchType}
	if !c.kind.Is(kinds.Custom) {
		known = append(known, types.StrategicMergePatchType)
	}
	if slices.Contains(known, c.PatchType) {
		return nil
	}
	return failure(http.StatusUnsupportedMediaType, metav1.StatusReasonUnsupportedMediaType, "%s take no patch of the type %.80q: use one of %q", c.resource(), c.PatchType, known)
}

func (c *call) patch() error {
	w := patching.Write{Type: c.PatchType, Patch: c.Body}
	old, err := c.load()
	switch {
	case c.stored == nil && c.isApply() && c.Subresource == "":
		return c.createNamed(w)
	case err != nil:
		return err
	}
	w.Stored = old.Object
	return c.replace(w)
}

// createNamed is for an update or an apply that finds no object, and so needs the right to create one.
func (c *call) createNamed(w patching.Write) error {
	asCreate := c.Request
	asCreate.Verb = Create
	if err := c.authorize(asCreate); err != nil {
		return err
	}
	accepted, err := c.admit(w)
	if err == nil {
		err = c.commitNew(accepted)
	}
	if apierrors.IsAlreadyExists(err) {
		return errRaced
	}
	return err
}

func (c *call) replace(w patching.Write) error {
	accepted, err := c.admit(w)
	if err != nil {
		return err
	}
	if err := c.commitUpdate(accepted); err != nil || c.Subresource != kinds.Scale {
		return err
	}
	return c.answerWithScale(c.response.Object)
}

// admit runs the write path, with the server's own steps around the plugins.
func (c *call) admit(w patching.Write) (kinds.Object, error) {
	w.Manager, w.Options, w.Env = c.manager(), c.settings, c.environment()
	w.Options.Namespace, w.Now = c.Namespace, ptr.To(c.server.Timestamp())
	w.Options.Write = options.Write{Force: ptr.Deref(c.Options.Force, false), Subresource: c.Subresource}
	w.Env.Plugins = slices.Concat(
		[]request.Plugin{{Mutate: c.checkDecoded, Validate: c.complete}},
		w.Env.Plugins,
		[]request.Plugin{{Mutate: c.generateName}},
	)
	stated := ""
	if w.Sent.Typed != nil && w.Stored.Typed == nil && c.IsDryRun() {
		stated = w.Sent.Typed.GetResourceVersion() // which only storing a new object would replace
	}
	obj, answer, err := w.Admit()
	if err == nil && stated != "" {
		obj.Typed.SetResourceVersion(stated)
	}
	if err == nil || len(answer.Warnings) > 0 || w.Type != "" {
		c.warn(answer)
	} else { // those of decoding stay
		c.response.PluginWarnings = answer.PluginWarnings
	}
	if err != nil && w.Unclassified {
		err = c.unclassified("%v", err)
	}
	return obj, err
}

// checkDecoded comes before any plugin, once a patch has become an object.
func (c *call) checkDecoded(r *request.Request) error {
	if d := c.catalog.defined[c.kind.GroupKind()]; d != nil && d.Terminating && r.Op == request.Create {
		return apierrors.NewForbidden(c.resource(), r.Object.Typed.GetName(), errors.New("its definition is being deleted"))
	}
	if c.Verb != Patch {
		return nil
	}
	if stated := r.Object.Typed.GetObjectKind().GroupVersionKind(); stated != c.version {
		return wrongKind(stated, c.version)
	}
	if err := c.checkName(r.Object.Typed); err != nil {
		return err
	}
	return c.checkUnknown(r.Object.Unknown)
}

// generateName comes after the mutating plugins, which see no name, and before validation.
func (c *call) generateName(r *request.Request) error {
	const suffixLength = 5
	obj := r.Object.Typed
	prefix := obj.GetGenerateName()
	prefix = prefix[:min(len(prefix), validation.DNS1123LabelMaxLength-suffixLength)]
	for r.Op == request.Create && obj.GetName() == "" && prefix != "" {
		if name := prefix + rand.String(suffixLength); c.server.store.get(c.storedAs(), c.Namespace, name) == nil {
			obj.SetName(name)
		}
	}
	return nil
}

// complete fills in the fields of an accepted object that need the store or the clock, before the validating plugins see it.
func (c *call) complete(r *request.Request) error {
	if r.Op == request.Create {
		r.Object.Typed.SetUID(uuid.NewUUID())
		r.Object.Typed.SetCreationTimestamp(c.server.Timestamp())
		c.kind.Rules.Identify(r.Object.Typed)
	}
	if set := c.storage.setTimestamps; set != nil {
		set(r.Object.Typed, c.server.Timestamp())
	}
	if c.hooks.Complete == nil {
		return nil
	}
	return c.hooks.Complete(c.server, r)
}
