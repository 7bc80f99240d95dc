// Package handler is the HTTP side of a cluster in memory. It reads a request, hands it to
// package server, and writes the answer in the form that the client has asked for.
package handler

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kuberules/kuberules/fakecluster/internal/catalog"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/server"
)

// DoFunc answers a request for a resource, as [server.Server.Do] does.
type DoFunc func(context.Context, server.Request) (server.Response, error)

// Handler serves the Kubernetes API. It starts no goroutine that outlives a request.
type Handler struct {
	server  *server.Server
	do      DoFunc
	flows   *classifier
	catalog atomic.Pointer[catalog.Catalog]

	// closing ends the requests under way. The mutex orders it with the additions to active.
	mu      sync.Mutex
	closing context.Context
	close   context.CancelFunc
	active  sync.WaitGroup
}

// New returns the handler of srv. Requests for resources go to do, which is srv.Do or a wrapper of it.
func New(srv *server.Server, do DoFunc) *Handler {
	h := &Handler{server: srv, do: do, flows: newClassifier(srv)}
	h.closing, h.close = context.WithCancel(context.Background())
	return h
}

// Close ends the requests under way and waits for them. Later ones are refused.
func (h *Handler) Close() {
	h.mu.Lock()
	h.close()
	h.mu.Unlock()
	h.active.Wait()
}

func (h *Handler) enter() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closing.Err() != nil {
		return false
	}
	h.active.Add(1)
	return true
}

// call is one request and its answer.
type call struct {
	*Handler
	w http.ResponseWriter
	r *http.Request

	// info is the URL as the server reads it.
	info flowschema.Request
	user *authenticationv1.UserInfo
	// accepted are the forms in which the client takes an answer, best first.
	accepted []form
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := &call{Handler: h, w: w, r: r, accepted: acceptedForms(r.Header.Get("Accept"))}
	if !h.enter() {
		c.fail(apierrors.NewServiceUnavailable("the cluster has been closed"))
		return
	}
	defer h.active.Done()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(h.closing, cancel)()

	if err := c.serve(ctx); err != nil {
		c.fail(err)
	}
}

// serve returns an error only if it has written nothing but headers.
func (c *call) serve(ctx context.Context) (err error) {
	c.w.Header().Set("Cache-Control", "no-cache, private")
	if c.user, err = c.authenticate(ctx); err != nil {
		return err
	}
	if c.info, err = flowschema.ParseHTTPRequest(c.r); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	c.info.User, c.info.Groups = c.user.Username, c.user.Groups
	c.flows.setHeaders(c.w.Header(), c.info)
	if c.info.IsResource {
		return c.serveResource(ctx)
	}
	if err := c.server.Authorize(ctx, server.Request{Verb: server.Verb(c.info.Verb), User: c.user, Path: c.info.Path}); err != nil {
		return err
	}
	return c.servePath()
}

// currentCatalog returns the resources that the server has at this moment.
func (h *Handler) currentCatalog() *catalog.Catalog {
	current := h.catalog.Load()
	if current == nil || !current.IsOf(h.server.Kinds()) {
		current = catalog.New(h.server)
		h.catalog.Store(current)
	}
	return current
}
