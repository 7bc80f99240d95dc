package server

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
)

func (c *call) delete() error {
	if permanent := c.storage.isPermanent; permanent != nil && permanent(c.Name) {
		return apierrors.NewForbidden(c.resource(), c.Name, errors.New("the cluster needs it"))
	}
	old, err := c.load()
	if err != nil {
		return err
	}
	if err := c.checkPreconditions(c.DeleteOptions.Preconditions, old.Typed); err != nil {
		return err
	}
	c.response.Object = old
	obj := old.DeepCopy()
	step := c.planDeletion(obj)
	if (step == leave || step == mark) && !ptr.Deref(c.orphanDependents(), true) {
		c.response.Code = http.StatusAccepted
	}
	if step == leave {
		c.written = c.stored
		return nil
	}
	if err := c.admitDeletion(old.Object); err != nil {
		return err
	}
	if step != remove {
		if err := c.save(obj); err != nil {
			return err
		}
	}
	if step == mark {
		return nil
	}
	if err := c.remove(); err != nil || c.storage.returnsDeleted {
		return err
	}
	c.response.Status = success(0)
	c.response.Status.Details = &metav1.StatusDetails{Name: c.Name, Group: c.kind.Group, Kind: c.kind.Resource, UID: old.Typed.GetUID()}
	return nil
}

func (c *call) checkPreconditions(wanted *metav1.Preconditions, obj metav1.Object) error {
	named := schema.GroupResource{Group: c.kind.Group, Resource: c.kind.Kind} // as a server names it here
	if c.hooks.Terminate != nil {
		named = c.resource()
	}
	switch uid, version := obj.GetUID(), obj.GetResourceVersion(); {
	case wanted == nil:
	case ptr.Deref(wanted.UID, uid) != uid:
		return stale(named, c.Name, "uid", string(*wanted.UID), string(uid))
	case ptr.Deref(wanted.ResourceVersion, version) != version:
		return stale(named, c.Name, "resourceVersion", *wanted.ResourceVersion, version)
	}
	return nil
}

func (c *call) admitDeletion(old kinds.Object) (err error) {
	var answer request.Answer
	if env := c.environment(); c.Subresource == "" && len(env.Plugins) > 0 { // an eviction has been admitted already
		r := request.Request{Op: request.Delete, Old: old.DeepCopy(), Options: c.settings, Env: env}
		r.Options.Namespace = c.Namespace
		answer, err = r.Admit()
	}
	if warning := c.storage.orphanWarning; warning != "" && c.policy() == "" && c.server.graceful.Load() {
		answer.PluginWarnings = append(answer.PluginWarnings, warning)
	}
	c.warn(answer)
	return err
}

// deletionStep is what a request to delete does to the store.
type deletionStep int

const (
	leave deletionStep = iota
	mark
	// markAndRemove ends a grace period. Watchers see both steps.
	markAndRemove
	remove
)

// planDeletion changes obj into what is stored if it is marked.
func (c *call) planDeletion(obj kinds.Object) deletionStep {
	m, now := obj.Typed, c.server.Timestamp()
	terminating, waits := m.GetDeletionTimestamp() != nil, ptr.Deref(m.GetDeletionGracePeriodSeconds(), 0) > 0
	graceful := c.storage.gracePeriod != nil && c.server.graceful.Load() && (waits || !terminating)
	switch {
	case c.hooks.Terminate != nil && !terminating:
		m.SetDeletionTimestamp(&now)
		c.setPolicyFinalizer(m)
		c.hooks.Terminate(m, now)
		return mark
	case c.isHeld(obj), graceful && waits && !c.shortenGracePeriod(m, now):
		return leave
	case graceful && !waits:
		c.startGracePeriod(m, now)
	}

	c.setPolicyFinalizer(m)
	switch {
	case graceful && c.isFinalized(obj):
		return markAndRemove
	case graceful:
		return mark
	case len(m.GetFinalizers()) == 0:
		return remove
	case !terminating:
		setDeadline(m, now.Time, 0)
	case m.GetDeletionTimestamp().After(now.Time):
		m.SetDeletionTimestamp(&now)
	}
	m.SetDeletionGracePeriodSeconds(ptr.To[int64](0))
	return mark
}

// askedGracePeriod returns the request's, or else the one given. A negative one counts as a second.
func (c *call) askedGracePeriod(otherwise int64) int64 {
	if seconds := ptr.Deref(c.DeleteOptions.GracePeriodSeconds, otherwise); seconds >= 0 {
		return seconds
	}
	return 1
}

func (c *call) startGracePeriod(obj rules.Object, now metav1.Time) {
	seconds, needed := c.storage.gracePeriod(obj)
	if seconds = c.askedGracePeriod(seconds); !needed {
		seconds = 0
	}
	setDeadline(obj, now.Add(time.Duration(seconds)*time.Second), seconds)
}

// shortenGracePeriod reports whether the request asks for less than the object has.
func (c *call) shortenGracePeriod(obj rules.Object, now metav1.Time) bool {
	was := *obj.GetDeletionGracePeriodSeconds()
	seconds := c.askedGracePeriod(was)
	if seconds >= was {
		return false
	}
	deadline := obj.GetDeletionTimestamp().Add(time.Duration(seconds-was) * time.Second)
	if deadline.Before(now.Time) {
		deadline, seconds = now.Time, min(seconds, 1)
	}
	setDeadline(obj, deadline, seconds)
	return true
}

func setDeadline(obj metav1.Object, deadline time.Time, seconds int64) {
	if generation := obj.GetGeneration(); generation > 0 && obj.GetDeletionTimestamp() == nil {
		obj.SetGeneration(generation + 1)
	}
	obj.SetDeletionTimestamp(&metav1.Time{Time: deadline})
	obj.SetDeletionGracePeriodSeconds(&seconds)
}

func (c *call) orphanDependents() *bool {
	return c.DeleteOptions.OrphanDependents //nolint:staticcheck // clients still send it
}

// policy returns the one that the request names, if any.
func (c *call) policy() metav1.DeletionPropagation {
	switch orphan := c.orphanDependents(); {
	case orphan == nil:
		return ptr.Deref(c.DeleteOptions.PropagationPolicy, "")
	case *orphan:
		return metav1.DeletePropagationOrphan
	}
	return metav1.DeletePropagationBackground
}

// setPolicyFinalizer adds the finalizer of the propagation policy. The request's policy comes before
// that of the object's finalizers, and that before the default of its kind.
func (c *call) setPolicyFinalizer(obj metav1.Object) {
	if c.storage.noDependents || !c.server.graceful.Load() {
		return
	}
	byPolicy := map[metav1.DeletionPropagation]string{
		metav1.DeletePropagationOrphan:     metav1.FinalizerOrphanDependents,
		metav1.DeletePropagationForeground: metav1.FinalizerDeleteDependents,
	}
	isPolicy := func(name string) bool {
		return name == metav1.FinalizerOrphanDependents || name == metav1.FinalizerDeleteDependents
	}
	finalizers, wanted := obj.GetFinalizers(), byPolicy[c.policy()]
	if c.policy() == "" {
		if slices.ContainsFunc(finalizers, isPolicy) || !c.kind.Is(kinds.OrphansByDefault) {
			return
		}
		wanted = metav1.FinalizerOrphanDependents
	}
	finalizers = slices.DeleteFunc(finalizers, func(name string) bool { return isPolicy(name) && name != wanted })
	if wanted != "" && !slices.Contains(finalizers, wanted) {
		finalizers = append(finalizers, wanted)
	}
	obj.SetFinalizers(finalizers)
}

// deleteCollection answers with the objects as they were before.
func (c *call) deleteCollection() error {
	if err := c.list(); err != nil {
		return err
	}
	for _, obj := range c.response.Items {
		if err := c.deleteItem(obj); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) deleteItem(obj *Object) error {
	item := *c
	item.Namespace, item.Name, item.response = obj.Typed.GetNamespace(), obj.Typed.GetName(), Response{}
	err := item.retry((*call).delete)
	c.changes = item.changes
	for _, warning := range item.response.PluginWarnings {
		if !slices.Contains(c.response.PluginWarnings, warning) {
			c.response.PluginWarnings = append(c.response.PluginWarnings, warning)
		}
	}
	if item.stored == nil && apierrors.IsNotFound(err) {
		return nil // another request has been quicker
	}
	return err
}

// DeleteAll deletes every object of a kind, served or not, as [Server.DoInternal] would. It returns
// how many are left for their finalizers.
func (s *Server) DeleteAll(kind schema.GroupKind) (left int, err error) {
	objects, _, _ := s.store.list(kind, "", 0)
	c := s.newCall(context.Background(), Request{Verb: Delete})
	c.internal = true
	for _, obj := range objects {
		if obj.Typed.GetDeletionTimestamp() != nil {
			continue
		}
		c.address(obj.Kind)
		// Each object stays in its version, so that no conversion webhook is called.
		c.catalog = &catalog{kinds: c.catalog.kinds, defined: map[schema.GroupKind]*Definition{kind: {Versions: []*kinds.Kind{obj.Kind}}}}
		if err := c.deleteItem(obj); err != nil {
			return 0, err
		}
	}
	objects, _, _ = s.store.list(kind, "", 0)
	return len(objects), nil
}
