// Package standard makes a server that is like a new cluster's: it has every kind of its
// release, takes definitions, runs RBAC and the admission plugins, allocates addresses, and holds the
// objects that a cluster starts with. It is apart from package server so that the fakes link none of that.
package standard

import (
	"context"
	"errors"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/kinds/allkinds"
	"github.com/kuberules/kuberules/internal/kinds/custom"
	"github.com/kuberules/kuberules/internal/plugins"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/server/rbac"
)

// Config describes a cluster. The zero value is the newest release with its default plugins.
type Config struct {
	// Features without IP families stand for IPv4.
	Features feature.Set
	// Plugins needs no SaveQuota and no Authorize.
	Plugins plugins.Config
	// Convert calls the conversion webhook of a definition. No lock is held meanwhile.
	Convert func(crd *custom.CRD, obj *rules.Untyped, apiVersion string) (*rules.Untyped, error)
}

// cluster is the state beside the store.
type cluster struct {
	Config
	server      *server.Server
	allocator   allocator
	reconcilers map[schema.GroupKind]func(server.Change) error

	// reconciling is held while one of the reconcilers runs. No plugin runs meanwhile.
	reconciling sync.Mutex
	// definitions are those in use, by name.
	definitions map[string]*custom.Definition
}

// New returns a running cluster. The error is for an unknown plugin.
func New(config Config) (_ *server.Server, err error) {
	c := &cluster{Config: config, definitions: map[string]*custom.Definition{}}
	c.reconcilers = c.reconcilerTable()
	if c.Features.IPFamilies() == nil {
		if c.Features, err = c.Features.WithIPFamilies([]corev1.IPFamily{corev1.IPv4Protocol}); err != nil {
			return nil, err
		}
	}
	opts := server.Options{Authorize: rbac.Authorize, Rules: rbac.Rules, Hooks: c.hooks(), AfterChange: c.afterChange}
	opts.Settings.Choose(c.Features)
	opts.Settings.Kinds = allkinds.For(c.Features.Release()).With(signingKind())
	c.Plugins.SaveQuota = func(_ context.Context, quota *corev1.ResourceQuota) error {
		return c.updateStatus(corev1.SchemeGroupVersion.WithResource("resourcequotas"), quota)
	}
	c.Plugins.Authorize = c.authorizeExpression
	if opts.Plugins, err = plugins.Select(c.Plugins); err != nil {
		return nil, err
	}
	opts.Plugins = append(opts.Plugins, rbac.Escalation())
	c.server = server.New(opts)
	return c.server, c.createInitialObjects()
}

func (c *cluster) hooks() map[schema.GroupKind]server.Hooks {
	return map[schema.GroupKind]server.Hooks{
		{Kind: "Namespace"}: {
			Terminate: func(obj rules.Object, _ metav1.Time) {
				obj.(*corev1.Namespace).Status.Phase = corev1.NamespaceTerminating
			},
			Held: func(obj rules.Object) bool { return len(obj.(*corev1.Namespace).Spec.Finalizers) > 0 },
		},
		{Kind: "Service"}:                   {Claims: serviceClaims, Complete: c.allocator.allocate},
		signingKind().GroupKind():           {Complete: completeSigning},
		custom.DefinitionKind().GroupKind(): {Terminate: terminateDefinition},
	}
}

// reconcilerTable has what the controllers inside a real API server do after a change to a built-in kind.
func (c *cluster) reconcilerTable() map[schema.GroupKind]func(server.Change) error {
	return map[schema.GroupKind]func(server.Change) error{
		custom.DefinitionKind().GroupKind(): c.afterDefinition,
		{Kind: "Service"}:                   c.afterService,
		clusterRoleKind():                   c.aggregateRoles,
		flowSchemaKind():                    c.afterFlowControl,
		priorityLevelKind():                 c.afterFlowControl,
	}
}

// afterChange does at once what a real API server does soon after.
func (c *cluster) afterChange(change server.Change) error {
	reconcile := c.reconcilers[change.New.Kind.GroupKind()]
	if change.New.Kind.Is(kinds.Custom) && change.Removed {
		reconcile = c.afterCustomResource
	}
	if reconcile == nil {
		return nil
	}
	c.reconciling.Lock()
	defer c.reconciling.Unlock()
	for {
		if err := reconcile(change); !apierrors.IsConflict(err) && !errors.Is(err, errGone) {
			return err
		}
	}
}

// errGone means that an object went while its status was worked out.
var errGone = errors.New("the object is gone")

func (c *cluster) updateStatus(resource schema.GroupVersionResource, obj rules.Object) error {
	_, err := c.server.DoInternal(server.Request{
		Verb: server.Update, Resource: resource, Namespace: obj.GetNamespace(), Name: obj.GetName(), Subresource: kinds.Status,
		Object: obj, DefaultManager: server.Manager,
	})
	if apierrors.IsNotFound(err) {
		return errors.Join(errGone, err)
	}
	return err
}
