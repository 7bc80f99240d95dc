package fakecluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/server/controllers"
)

// drainTimeout is how long [Cluster.Drain] waits for the next pod to leave.
const drainTimeout = 5 * time.Minute

// Drain cordons a node and evicts its pods, but for those of DaemonSets, as kubectl drain
// does. It returns when they have gone. To uncordon the node, clear its spec.unschedulable.
//
// It heeds disruption budgets, and waits for pods that take a while to get ready elsewhere. If
// the cluster is quiet and nothing in the next five minutes lets a pod go, the error names
// those that remain, and why.
func (c *Cluster) Drain(ctx context.Context, node string) error {
	ctx = cmp.Or(ctx, context.Background())
	_, err := c.server.Do(ctx, server.Request{
		Verb: server.Patch, Resource: corev1.SchemeGroupVersion.WithResource("nodes"), Name: node,
		PatchType: types.MergePatchType, Body: []byte(`{"spec":{"unschedulable":true}}`), DefaultManager: "kubectl",
	})
	if err == nil {
		err = c.evictUntilEmpty(ctx, node)
	}
	if err != nil {
		return fmt.Errorf("draining %s: %w", node, err)
	}
	return nil
}

// evictUntilEmpty starts drainTimeout anew whenever the number of pods changes.
func (c *Cluster) evictUntilEmpty(ctx context.Context, node string) error {
	for remaining, deadline := -1, c.server.Now(); ; {
		revision := c.server.Revision()
		obstacles, err := c.evictAll(ctx, node)
		if err == nil {
			err = c.Settle(ctx)
		}
		if err != nil || len(obstacles) == 0 {
			return err
		}
		if len(obstacles) != remaining {
			remaining, deadline = len(obstacles), c.server.Now().Add(drainTimeout)
		}
		var next time.Time
		c.withControllers(func(m *controllers.Manager) { next = m.Next() })
		switch {
		case c.server.Revision() != revision && c.server.Now().Before(deadline): // something has changed, so try again at once
		case next.IsZero() || next.After(deadline):
			return errors.Join(obstacles...)
		default:
			if err := c.sleep(ctx, min(next.Sub(c.server.Now()), time.Second)); err != nil {
				return err
			}
		}
	}
}

// evictAll returns for each pod that it finds on the node why it was still there.
func (c *Cluster) evictAll(ctx context.Context, node string) (obstacles []error, _ error) {
	pods := corev1.SchemeGroupVersion.WithResource("pods")
	list, err := c.server.Do(ctx, server.Request{Verb: server.List, Resource: pods, ListOptions: metav1.ListOptions{FieldSelector: "spec.nodeName=" + node}})
	for _, item := range list.Items {
		pod := item.Typed
		if controller := metav1.GetControllerOfNoCopy(pod); controller != nil && controller.Kind == "DaemonSet" {
			continue
		}
		var refusal error
		if pod.GetDeletionTimestamp() == nil {
			_, refusal = c.server.Do(ctx, server.Request{
				Verb: server.Create, Resource: pods, Subresource: "eviction", Namespace: pod.GetNamespace(), Name: pod.GetName(),
				Object: &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: pod.GetNamespace(), Name: pod.GetName()}},
			})
		}
		if refusal == nil || apierrors.IsNotFound(refusal) {
			refusal = errors.New("it is deleted, and a finalizer or the kubelet keeps it")
		}
		obstacles = append(obstacles, fmt.Errorf("the pod %s/%s: %w", pod.GetNamespace(), pod.GetName(), refusal))
	}
	return obstacles, err
}
