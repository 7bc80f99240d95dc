package server

import (
	"cmp"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/kinds"
)

// maxStoredBytes is what etcd takes by default.
const maxStoredBytes = 3 << 19

func (c *call) commitNew(obj kinds.Object) error {
	name := obj.Typed.GetName()
	if c.stored = c.server.store.get(c.storedAs(), c.Namespace, name); c.stored != nil {
		err := apierrors.NewAlreadyExists(c.resource(), name)
		if c.stored.Typed.GetDeletionTimestamp() != nil {
			err.ErrStatus.Message += ", and is being deleted"
		}
		return err
	}
	c.response.Code = http.StatusCreated
	return c.save(obj)
}

// commitUpdate saves an object, or removes one whose last finalizer is gone.
func (c *call) commitUpdate(obj kinds.Object) error {
	c.response.Code = http.StatusOK
	if !c.isFinalized(obj) {
		return c.save(obj)
	}
	sortManagedFields(obj.Typed)
	if err := c.remove(); err != nil {
		return err
	}
	c.response.Object = &Object{Object: obj} // though watchers get the state before
	return nil
}

// isFinalized reports whether nothing holds back an object that is being deleted.
func (c *call) isFinalized(obj kinds.Object) bool {
	m := obj.Typed
	return m.GetDeletionTimestamp() != nil && len(m.GetFinalizers()) == 0 && ptr.Deref(m.GetDeletionGracePeriodSeconds(), 0) == 0 && !c.isHeld(obj)
}

func (c *call) isHeld(obj kinds.Object) bool { return c.hooks.Held != nil && c.hooks.Held(obj.Typed) }

// save puts obj in the place of the stored object, if any, and answers with it. It takes obj over.
func (c *call) save(obj kinds.Object) error {
	sortManagedFields(obj.Typed)
	next, err := c.storable(obj)
	switch {
	case err != nil:
		return err
	case c.stored != nil && c.storedAlike(c.stored, next):
		next = c.stored // controllers count on such a write to raise no event
	case c.IsDryRun():
	case next.size > maxStoredBytes:
		return c.unclassified("the object has about %d bytes, and etcd takes %d", next.size, maxStoredBytes)
	default:
		next.Typed.SetResourceVersion("")
		if err := c.commit(Change{Old: c.stored, New: next}); err != nil {
			return err
		}
	}
	c.written = next
	c.response.Object, err = c.view(next)
	return err
}

// remove takes the stored object away, and answers with its last state.
func (c *call) remove() (err error) {
	last := cmp.Or(c.written, c.stored)
	if !c.IsDryRun() {
		change := Change{Old: last, New: last.editableCopy(), Removed: true}
		change.New.Typed.SetResourceVersion("")
		if err := c.commit(change); err != nil {
			return err
		}
		last = change.New
	}
	c.written = nil
	c.response.Object, err = c.view(last)
	return err
}

func (c *call) commit(change Change) error {
	err := c.server.store.commit(change)
	if c.written = nil; err == nil {
		c.changes = append(c.changes, change)
	}
	return err
}

// sortManagedFields sorts the managedFields as a server does. An entry without a time counts as the oldest.
func sortManagedFields(obj metav1.Object) {
	seconds := func(t *metav1.Time) int64 { return ptr.Deref(t, metav1.Time{}).Unix() }
	order := func(a, b metav1.ManagedFieldsEntry) int {
		return cmp.Or(cmp.Compare(a.Operation, b.Operation), cmp.Compare(seconds(a.Time), seconds(b.Time)),
			cmp.Compare(a.Manager, b.Manager), cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Subresource, b.Subresource))
	}
	if entries := obj.GetManagedFields(); !slices.IsSortedFunc(entries, order) {
		obj.SetManagedFields(slices.SortedStableFunc(slices.Values(entries), order))
	}
}
