package server

import (
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/request"
)

// commit carries out what package patch has answered, and returns the body of the response.
func (c *call) commit(answer result, refusal error) (obj *unstructured.Unstructured, err error) {
	if err := c.hear(answer.Warnings); err != nil {
		return nil, err
	}
	switch {
	case refusal != nil:
		return nil, refusal
	case c.old == nil:
		return c.create(answer.Object)
	}
	if obj, err = c.update(answer.Object); err == nil && c.Subresource == Scale {
		return c.scaleOf(obj)
	}
	return obj, err
}

func (c *call) create(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	switch {
	case obj.GetName() != c.Name || obj.GroupVersionKind() != c.Kind:
		return nil, request.BadRequest("the request is for %q of %q, and the object is %q of %q", c.Name, c.Kind, obj.GetName(), obj.GroupVersionKind())
	case c.exists(c.Name):
		return nil, apierrors.NewAlreadyExists(c.resource(), c.Name)
	}
	obj.SetUID(uuid.NewUUID())
	obj.SetCreationTimestamp(metav1.Now())
	obj, err := c.identified(obj)
	if err != nil {
		return nil, err
	}
	return c.save(obj, c.store.Create)
}

// identified returns obj with its uid wherever else the server puts it, as in a Job's selector.
func (c *call) identified(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	own, err := request.Copy(obj, &c.server.settings)
	if err != nil {
		return nil, err
	}
	c.kind.Rules.Identify(own.Typed)
	return own.Unstructured()
}

func (c *call) update(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	switch {
	case isFinalized(obj) && !c.isDryRun():
		return c.shown, c.remove()
	case equality.Semantic.DeepEqual(obj, c.old):
		return c.shown, nil // controllers count on such a write to raise no event
	}
	return c.save(obj, func(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		return c.store.Update(obj, c.shown)
	})
}

// isFinalized reports whether nothing holds back an object that is being deleted.
func isFinalized(obj *unstructured.Unstructured) bool {
	return obj.GetDeletionTimestamp() != nil && len(obj.GetFinalizers()) == 0 && ptr.Deref(obj.GetDeletionGracePeriodSeconds(), 0) == 0
}

func (c *call) remove() error {
	delete(c.server.owners, c.place())
	return c.store.Remove(c.shown)
}

// save stamps the owners of obj, and writes it.
func (c *call) save(obj *unstructured.Unstructured, write func(*unstructured.Unstructured) (*unstructured.Unstructured, error)) (*unstructured.Unstructured, error) {
	owners := ownership{obj.GetUID(), obj.GetManagedFields()}
	for i := range owners.entries {
		if entry := &owners.entries[i]; entry.Time == nil {
			entry.Time = ptr.To(metav1.Now())
		}
	}
	obj.SetManagedFields(owners.entries)
	if c.isDryRun() {
		if !HasOwners(c.shown) && !c.store.ShowsOwners() {
			obj.SetManagedFields(nil)
		}
		return obj, nil
	}
	stored, err := write(obj)
	if err == nil {
		c.server.owners[c.place()] = owners
	}
	return stored, err
}
