package handler

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/fakecluster/internal/catalog"
	"github.com/kuberules/kuberules/fakecluster/internal/wire"
	"github.com/kuberules/kuberules/internal/server"
)

func (c *call) serveResource(ctx context.Context) error {
	r, err := c.readPath()
	if err != nil {
		return c.unlessForbidden(ctx, r, err)
	}
	query := c.r.URL.Query()
	if text := query.Get("timeout"); text != "" && r.Verb != server.Watch {
		timeout, err := time.ParseDuration(text)
		if err != nil {
			return apierrors.NewBadRequest(fmt.Sprintf("the timeout %q is not a duration such as 30s", text))
		}
		if timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, timeout)
			defer cancel()
		}
	}
	// The form is settled first, so that a write is never made and then left without an answer.
	if err := cmp.Or(c.chooseForms(r, query), c.readOptionsAndBody(&r, query)); err != nil {
		return c.unlessForbidden(ctx, r, err)
	}
	// The resource is looked up first too, since a terminating definition goes with its last object.
	view := view{server: c.server, resource: c.currentCatalog().Resource(r.Resource), include: metav1.IncludeObjectPolicy(query.Get("includeObject"))}

	answer, err := c.do(ctx, r)
	c.warn(answer.WarningHeaders())
	code := cmp.Or(answer.Code, http.StatusOK)
	if view.resource == nil { // its definition may have been created meanwhile
		view.resource = cmp.Or(c.currentCatalog().Resource(r.Resource), new(catalog.Resource))
	}
	switch {
	case err != nil:
		return err
	case answer.Watcher != nil:
		c.stream(ctx, answer.Watcher, view)
		return nil
	case answer.Status != nil:
		return c.send(code, func(f form) ([]byte, error) { return f.Value(withType(*answer.Status)) })
	case answer.Object != nil:
		return c.send(code, func(f form) ([]byte, error) { return view.object(f, answer.Object) })
	}
	return c.send(code, func(f form) ([]byte, error) { return view.list(f, answer.ListMeta, answer.Items) })
}

// unlessForbidden returns fault, or Forbidden if the user may not make the request: a server authorizes before it reads.
func (c *call) unlessForbidden(ctx context.Context, r server.Request, fault error) error {
	r.Namespace, r.Name = c.info.Namespace, c.info.Name
	return cmp.Or(c.server.Authorize(ctx, r), fault)
}

func (c *call) chooseForms(r server.Request, query url.Values) error {
	err := c.keepForms(func(f form) bool {
		return f.suitsResource(func() bool { return c.hasProtobuf(r) }) && (r.Verb != server.Watch || f.Format != wire.YAML)
	})
	if err != nil || c.accepted[0].as.Kind != asTable {
		return err
	}
	switch include := metav1.IncludeObjectPolicy(query.Get("includeObject")); include {
	case "", metav1.IncludeNone, metav1.IncludeMetadata, metav1.IncludeObject:
		return nil
	default:
		return apierrors.NewBadRequest(fmt.Sprintf("includeObject is %q: use None, Metadata or Object", include))
	}
}

// hasProtobuf is true for what is not served, so that the answer is that it is not found.
func (c *call) hasProtobuf(r server.Request) bool {
	resource := c.currentCatalog().Resource(r.Resource)
	return resource == nil || wire.GoType(resource.Kind) != nil
}
