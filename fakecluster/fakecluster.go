package fakecluster

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/rest"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/fakecluster/internal/faults"
	"github.com/kuberules/kuberules/fakecluster/internal/handler"
	"github.com/kuberules/kuberules/fakecluster/internal/inmemory"
	"github.com/kuberules/kuberules/fakecluster/internal/load"
	"github.com/kuberules/kuberules/fakecluster/internal/loopback"
	"github.com/kuberules/kuberules/fakecluster/internal/webhooks"
	"github.com/kuberules/kuberules/fakecluster/internal/writes"
	"github.com/kuberules/kuberules/internal/plugins"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/server/controllers"
	"github.com/kuberules/kuberules/internal/server/standard"
)

// Options describe a cluster. The zero value is the newest release, as envtest would run it.
type Options struct {
	// Cluster is the release and its feature gates.
	Cluster cluster.Config
	// Load names files and directories whose objects are created first, in an order that
	// works. A namespace that they need and lack is created too.
	Load []string
	// Controllers are those to run: "all", a name, or "-name" to take one away. The default is none.
	Controllers []string
	// Plugins change the admission plugins: "Name" adds one to the default set, and "-Name" takes one away.
	Plugins []string

	// AllowForbidden and AllowHotLoops keep [Start] from failing the test for these.
	AllowForbidden, AllowHotLoops bool
}

// Cluster is a running cluster, from [Start] or [New]. It is safe for concurrent use.
type Cluster struct {
	server     *server.Server
	handler    *handler.Handler
	webhooks   *webhooks.Client
	adminToken string
	// controllers is nil if none runs.
	controllers *controllers.Runner
	access      *access
	faults      faults.Injector
	writes      *writes.Log

	mu       sync.Mutex
	closed   bool
	listener *loopback.Server
}

var errClosed = errors.New("the cluster has been closed")

// New returns a cluster that is ready for requests. The caller must close it. An error for
// an object of [Options.Load] begins with its file and line.
func New(opts Options) (*Cluster, error) { return start(opts, nil) }

// start takes the function that fails a test, or nil.
func start(opts Options, fail func(format string, args ...any)) (_ *Cluster, err error) {
	c := &Cluster{webhooks: webhooks.NewClient()}
	c.server, err = standard.New(standard.Config{
		Features: feature.Set(opts.Cluster),
		Plugins:  plugins.Config{Choices: opts.Plugins, MutatingWebhooks: c.webhooks.Mutate, ValidatingWebhooks: c.webhooks.Validate},
		Convert:  c.webhooks.Convert,
	})
	if err != nil {
		return nil, err
	}
	c.writes = writes.NewLog(c.server.Now)
	c.handler = handler.New(c.server, c.wrapServer(opts, fail))
	admin := handler.User("admin", user.SystemPrivilegedGroup)
	c.adminToken = c.server.NewToken(admin)
	if err := c.startControllers(opts.Controllers); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	if err := load.Paths(c.server, admin, opts.Load, func() { c.waitForControllers(context.Background()) }); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	c.server.Observe(c.writes.Note)
	return c, nil
}

// Close ends all requests and watches, and waits for the cluster's goroutines. Later requests
// fail. A second call does nothing, nor does one on the nil that [New] returns with an error.
func (c *Cluster) Close() (err error) {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	listener := c.listener
	c.closed, c.listener = true, nil
	c.mu.Unlock()

	if c.controllers != nil {
		c.controllers.Close()
	}
	c.server.Close()
	c.webhooks.Close()
	if listener != nil {
		err = listener.Close()
	}
	c.handler.Close()
	return err
}

// Config returns a new configuration for an admin. Its requests stay in memory, and have no rate limit.
func (c *Cluster) Config() *rest.Config { return c.config(c.adminToken) }

// ConfigFor is [Cluster.Config] for another user, who is also in system:authenticated. A
// user such as "system:serviceaccount:shop:operator" is in the groups of a service account too.
func (c *Cluster) ConfigFor(user string, groups ...string) *rest.Config {
	return c.config(c.server.NewToken(handler.User(user, groups...)))
}

func (c *Cluster) config(token string) *rest.Config {
	return &rest.Config{
		Host: "https://fakecluster.invalid", BearerToken: token, QPS: -1,
		Transport: inmemory.Transport{Handler: c.handler},
		// Only the clients that open their own connection, and so pass Transport by, ask for a proxy.
		Proxy: func(*http.Request) (*url.URL, error) {
			return nil, errors.New("a cluster in memory has no node to run exec, attach or port-forward on")
		},
	}
}

// Listen serves the cluster over HTTPS on a free port of 127.0.0.1, for other processes. It
// returns a kubeconfig with an admin's random credential, and the same one on a later call.
// Do not call it inside a testing/synctest bubble.
func (c *Cluster) Listen() (kubeconfig []byte, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errClosed
	}
	if c.listener == nil {
		if c.listener, err = loopback.Listen(c.handler); err != nil {
			return nil, err
		}
	}
	return c.listener.Kubeconfig(c.adminToken)
}

// HandleService makes handler answer the admission and conversion webhooks that name a
// Service, on any port and path. No socket or certificate is used, and the Service need not
// exist. A later call replaces the handler, and nil takes it away.
func (c *Cluster) HandleService(namespace, name string, handler http.Handler) {
	c.webhooks.Handle(types.NamespacedName{Namespace: namespace, Name: name}, handler)
}
