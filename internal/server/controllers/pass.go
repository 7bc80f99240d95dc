package controllers

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
)

// quickRetries is how often in a row a write that came too late is tried again at once.
const quickRetries = 100

// pass is one sync of one object by one controller.
type pass struct {
	*Manager
	ctx        context.Context
	controller *controller
	ref
	now time.Time

	// inherited are added to each object that the pass creates. They are the fields that k8s.io/api's types cannot hold.
	inherited newer.Fields
	// err is that of the first write that failed.
	err   error
	wait  wait
	again plan.Step
}

// wait is why an object is stuck. pod is the one that it waits for, if the controller knows.
type wait struct{ pod, reason string }

func (m *Manager) newPass(ctx context.Context, c *controller, at ref) *pass {
	return &pass{Manager: m, ctx: ctx, controller: c, ref: at, now: m.server.Now()}
}

func (p *pass) run() error {
	c := p.controller
	c.sync(p)
	if c.failures[p.ref]++; p.err == nil {
		delete(c.failures, p.ref)
	} else if p.wait.reason = p.err.Error(); p.outdated() && c.failures[p.ref] <= quickRetries {
		c.enqueue(p.ref)
	} else {
		p.again.WakeAt(p.now.Add(plan.Backoff(5*time.Millisecond, 1000*time.Second, c.failures[p.ref])))
	}
	if delete(c.waits, p.ref); p.wait.reason != "" {
		c.waits[p.ref] = p.wait
	}
	p.timers.set(timerKey{c, p.ref}, p.again.Again)

	if p.err == nil || p.outdated() || apierrors.IsInvalid(p.err) || apierrors.IsForbidden(p.err) {
		return nil
	}
	return fmt.Errorf("%s: %s: %w", c.name, p.ref, p.err)
}

// outdated reports whether a write has shown that someone else has written first.
func (p *pass) outdated() bool {
	return apierrors.IsConflict(p.err) || apierrors.IsAlreadyExists(p.err) || apierrors.IsNotFound(p.err)
}

// do sends the writes of a step until one fails, and returns how many have succeeded. After
// a refusal a later step is still sent, so that a status can tell of it.
func (p *pass) do(step plan.Step) (sent int) {
	p.again.WakeAt(step.Again)
	p.wait.reason = cmp.Or(p.wait.reason, step.Waiting)
	for _, w := range step.Writes {
		if p.outdated() {
			break
		}
		if err := p.send(w); err != nil {
			p.fail(err)
			break
		}
		sent++
	}
	return sent
}

// write is [pass.do] for one write, and reports whether it has succeeded.
func (p *pass) write(verb plan.Verb, obj rules.Object, format string, args ...any) bool {
	var step plan.Step
	step.Write(verb, obj, format, args...)
	return p.do(step) == 1
}

func (p *pass) fail(err error) { p.err = cmp.Or(p.err, err) }

// requestFor returns the verb and the subresource of the request for a write.
func requestFor(verb plan.Verb) (_ server.Verb, subresource string) {
	switch verb {
	case plan.Create:
		return server.Create, ""
	case plan.Bind:
		return server.Create, "binding"
	case plan.Delete:
		return server.Delete, ""
	case plan.UpdateStatus:
		return server.Update, kinds.Status
	case plan.Finalize:
		return server.Update, "finalize"
	}
	return server.Update, ""
}

func fieldManagerOf(controller string) string {
	switch controller {
	case Scheduler:
		return "kube-scheduler"
	case Kubelet:
		return "kubelet"
	}
	return "kube-controller-manager"
}

func (p *pass) send(w plan.Write) error {
	defer p.catchUp()
	write, err := p.request(w)
	switch {
	case err != nil:
		return err
	case p.opts.Send != nil:
		err = p.opts.Send(p.ctx, write)
	default:
		_, err = p.server.Do(p.ctx, write.Request)
	}
	if err == nil || w.Verb == plan.Delete && apierrors.IsNotFound(err) {
		return nil
	}
	return fmt.Errorf("cannot %s the %s %s: %w", w.Verb, write.Subject.Kind.Kind, cmp.Or(w.Object.GetName(), w.Object.GetGenerateName()), err)
}

func (p *pass) request(w plan.Write) (Write, error) {
	obj := kinds.Object{Kind: p.entryFor(w), Typed: w.Object, Newer: p.inherited}
	if obj.Kind == nil {
		return Write{}, fmt.Errorf("the cluster has no kind for a %T", w.Object)
	}
	verb, subresource := requestFor(w.Verb)
	write := Write{Controller: p.controller.name, Verb: string(w.Verb), Reason: w.Reason, Request: server.Request{
		Verb: verb, Subresource: subresource, Object: w.Object,
		Resource: obj.Kind.GroupVersion().WithResource(obj.Kind.Resource), Namespace: w.Object.GetNamespace(),
		DefaultManager: fieldManagerOf(p.controller.name),
	}}
	if w.Verb != plan.Create {
		write.Name, obj.Newer = w.Object.GetName(), p.cache.find(refOf(obj)).Newer
	}
	var err error
	switch write.Subject = obj; {
	case w.Verb == plan.Delete:
		write.Object, write.DeleteOptions = nil, w.Options
		write.DeleteOptions.Preconditions = metav1.NewUIDPreconditions(string(w.Object.GetUID()))
	case w.Verb != plan.Bind && len(obj.Newer) > 0:
		obj.Typed = plan.Copy(obj.Typed)
		obj.Typed.GetObjectKind().SetGroupVersionKind(obj.Kind.GroupVersionKind)
		write.Object, err = obj.Unstructured()
	}
	return write, err
}

// entryFor returns the kind that a write goes to. An object of a kind without a Go type is a stored one.
func (p *pass) entryFor(w plan.Write) *kinds.Kind {
	registry := p.server.Kinds()
	if w.Verb == plan.Bind {
		return registry.Of(new(corev1.Pod))
	}
	if k := registry.Of(w.Object); k != nil {
		return k
	}
	for _, k := range registry.Versions(w.Object.GetObjectKind().GroupVersionKind().GroupKind()) {
		return k
	}
	return nil
}

// inheritNewerFields sets inherited to the newer fields that the synced object has under one path,
// moved to another.
func (p *pass) inheritNewerFields(from, to string) {
	p.inherited = nil
	own := p.cache.find(p.ref).Newer
	for _, path := range own.Under(from) {
		p.inherited.Add(to+strings.TrimPrefix(path, from), own[path])
	}
}

// savedState returns what the controller has saved for the object, or the zero value.
func savedState[T any](p *pass) T {
	state, _ := p.controller.saved[p.ref].(T)
	return state
}

// saveState keeps a value for as long as the object exists.
func (p *pass) saveState(state any) {
	if p.cache.entries[p.ref] != nil {
		p.controller.saved[p.ref] = state
	}
}
