package fakecluster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kuberules/kuberules/fakecluster/internal/handler"
	"github.com/kuberules/kuberules/fakecluster/internal/writes"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// Start is [New] for a test, and closes the cluster when the test ends. It fails the test on an
// error, on a hot loop, and on a request that RBAC forbids to a service account. If the test
// fails for any reason, it prints the log of writes and the seed of any faults.
//
// Inside a testing/synctest bubble it also removes, for the whole process, the millisecond that
// apimachinery sleeps between two logged errors: that is counted on the wrong clock there.
//
// With a nil t nothing could report an error or close the cluster, so Start ignores opts and returns a closed one.
func Start(t testing.TB, opts Options) *Cluster {
	if request.IsNil(t) {
		c, _ := New(Options{}) // only options can be wrong
		_ = c.Close()          // only a listener can fail to close
		return c
	}
	t.Helper()
	if _, isBenchmark := t.(*testing.B); isBenchmark {
		opts.AllowHotLoops = true
	}
	prepareBubble(t)
	c, err := start(opts, func(format string, args ...any) { t.Errorf("fakecluster: "+format, args...) })
	if err != nil {
		t.Fatalf("fakecluster: %v", err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Errorf("fakecluster: %v", err)
		}
		if t.Failed() {
			t.Logf("fakecluster: %s", c.history())
		}
	})
	return c
}

// wrapServer returns the server's Do, wrapped in the tracking of permissions, the injected faults and the guard against hot loops.
func (c *Cluster) wrapServer(opts Options, fail func(format string, args ...any)) handler.DoFunc {
	c.access = newAccess()
	if !opts.AllowForbidden {
		c.access.fail = fail
	}
	do := c.faults.Around(c.access.around(c.server.Do), func(r server.Request, err error) {
		c.writes.Note(server.Attempt{Request: r, Manager: "an injected fault", Err: err})
	})
	if fail == nil || opts.AllowHotLoops {
		return do
	}
	guard := writes.NewGuard(c.server.Now, fail)
	c.server.Observe(guard.Note)
	return guard.Around(do)
}

func (c *Cluster) history() string {
	lines, dropped := c.writes.Lines()
	text := fmt.Sprintf("the log of writes has %d lines", len(lines))
	if dropped > 0 {
		text += fmt.Sprintf(", after %d that are not kept", dropped)
	}
	text = strings.Join(append([]string{text}, lists.Map(lines, writes.Line.String)...), "\n")
	for _, seed := range c.faults.Seeds() {
		text += fmt.Sprintf("\nfaults were injected with Seed: %d", seed)
	}
	return text
}
