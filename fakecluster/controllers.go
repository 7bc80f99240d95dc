package fakecluster

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/kuberules/kuberules/internal/server/controllers"
)

// quietPeriod is how long [Cluster.Settle] gives an operator to answer the last change.
const quietPeriod = 50 * time.Millisecond

// startControllers returns once they have created their first objects, such as nodes and default accounts.
func (c *Cluster) startControllers(choices []string) error {
	names, err := controllers.Select(choices)
	if err != nil || len(names) == 0 {
		return err
	}
	manager := controllers.New(c.server, controllers.Options{Names: names})
	err = manager.Populate(context.Background())
	for err == nil && !manager.Idle() {
		err = manager.Step(context.Background())
	}
	c.controllers = controllers.Run(manager)
	return err
}

// withControllers calls use between two steps of the controllers. If none runs, use gets an idle manager.
func (c *Cluster) withControllers(use func(*controllers.Manager)) {
	if c.controllers != nil {
		c.controllers.With(use)
		return
	}
	manager := controllers.New(c.server, controllers.Options{})
	defer manager.Close()
	use(manager)
}

// waitForControllers returns when they have nothing to do before a later time, or when ctx ends.
func (c *Cluster) waitForControllers(ctx context.Context) {
	if c.controllers != nil {
		c.controllers.Wait(ctx)
	}
}

// Settle waits until the cluster is quiet: its controllers have nothing to do before a later
// time, and nobody has changed an object for 50 ms. It does not wait for timers, such as a
// Job's back-off, and cannot see an operator that takes longer than that between two writes.
// Inside a testing/synctest bubble, synctest.Wait is exact.
//
// It returns an error if ctx ends first, or if the cluster is closed.
func (c *Cluster) Settle(ctx context.Context) error {
	ctx = cmp.Or(ctx, context.Background())
	for {
		before := c.server.Revision()
		if err := c.sleep(ctx, quietPeriod); err != nil {
			return fmt.Errorf("waiting for the cluster to be quiet: %w", err)
		}
		c.waitForControllers(ctx)
		if c.server.Revision() == before && ctx.Err() == nil {
			return nil
		}
	}
}

func (c *Cluster) sleep(ctx context.Context, d time.Duration) error {
	c.mu.Lock()
	closed := c.closed
	c.mu.Unlock()
	if closed {
		return errClosed
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-timer.C:
		return nil
	}
}

// Stuck is an object that is not as its spec asks.
type Stuck struct {
	Kind, Namespace, Name string
	// Pod is one that a workload waits for, or "".
	Pod string
	// Reason is for people, and may change. It ends with the pod's own, if there is a Pod.
	Reason string
}

// String returns text such as "Pod shop/db-0: it cannot start without the Secret db".
func (s Stuck) String() string {
	name := s.Kind + " " + strings.TrimPrefix(s.Namespace+"/"+s.Name, "/")
	if s.Pod != "" {
		name += " waits for " + s.Pod
	}
	return name + ": " + s.Reason
}

// Stuck says why each object waits, by namespace, kind and name: a workload that is not rolled
// out, a pod that is not ready, a Job that has not completed, a write that the server refuses, a
// deletion that a finalizer holds up, and a workload whose controller is not switched on.
// Call it when the cluster is quiet, or it also lists what is merely under way.
func (c *Cluster) Stuck() (all []Stuck) {
	c.withControllers(func(m *controllers.Manager) {
		for _, stuck := range m.Stuck() {
			all = append(all, Stuck(stuck))
		}
	})
	return all
}
