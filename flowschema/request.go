package flowschema

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	neturl "net/url"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
)

// Request is what the API server knows of a request when it picks a schema.
type Request struct {
	// User and Groups are the sender, as authenticated. No group is implied: a
	// real sender is nearly always in "system:authenticated" or
	// "system:unauthenticated", and the built-in schemas rely on that.
	User   string
	Groups []string
	// IsResource says that the request is for API objects. It is then matched by
	// Verb, APIGroup, Namespace, Resource and Subresource; otherwise by Verb and Path.
	IsResource bool
	// Verb is an API verb such as "list" for a resource, and otherwise the HTTP
	// method in lower case. Path is percent-decoded, and has no query. An empty
	// APIGroup is the core group, and an empty Namespace the cluster scope. Name
	// plays no part in matching.
	Verb, Path, APIGroup, Namespace, Resource, Subresource, Name string
}

// ParseRequest reads a method and a URL as the API server does, and leaves User
// and Groups for the caller to set. The URL is a path with an optional query, or
// an absolute URL, whose host is ignored. The method is case-sensitive: on a
// resource, any but GET, HEAD, POST, PUT, PATCH and DELETE gives an empty verb.
//
// The path is not cleaned, and the resource need not exist. A request for one
// namespace object is in that namespace, although the API reference counts it as
// cluster-scoped. The error is for what the server cannot read either.
func ParseRequest(method, url string) (Request, error) {
	parsed, err := neturl.ParseRequestURI(url)
	if err != nil {
		return Request{}, fmt.Errorf("want a path such as /api/v1/pods, or an absolute URL: %w", err)
	}
	return parse(method, parsed)
}

// ParseHTTPRequest is [ParseRequest] for the method and URL of a client's or a
// server's request, where an empty method means GET. It reads no header and does
// not change r. A nil request or URL is an error.
func ParseHTTPRequest(r *http.Request) (Request, error) {
	if r == nil || r.URL == nil {
		return Request{}, errors.New("the HTTP request or its URL is nil")
	}
	return parse(cmp.Or(r.Method, http.MethodGet), r.URL)
}

func parse(method string, url *neturl.URL) (Request, error) {
	if method == "" || strings.ContainsFunc(method, isOutsideToken) {
		return Request{}, fmt.Errorf("%q is not an HTTP method", method)
	}
	if url.Opaque != "" {
		return Request{}, fmt.Errorf("the URL %q has no path: want one such as /api/v1/pods", url)
	}
	r, ok := readPath(method, cmp.Or(url.Path, "/"))
	if !ok {
		return Request{}, fmt.Errorf("the path %q needs a resource after %q", r.Path, r.Verb)
	}
	if r.IsResource && r.Verb == "list" && url.RawQuery != "" {
		r.readListQuery(url.Query())
	}
	return r, nil
}

func isOutsideToken(c rune) bool {
	return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
}

// readPath fails on a path that ends at the verb, such as /api/v1/watch.
func readPath(method, path string) (r Request, ok bool) {
	// Nothing after the ninth segment is read:
	// apis/group/version/watch/namespaces/namespace/resource/name/subresource.
	segments := strings.SplitN(strings.Trim(path, "/"), "/", 10)
	r = Request{IsResource: true, Path: path}
	switch {
	case segments[0] == "api" && len(segments) > 2:
		segments = segments[2:]
	case segments[0] == "apis" && len(segments) > 3:
		r.APIGroup, segments = segments[1], segments[3:]
	default:
		return Request{Verb: strings.ToLower(method), Path: path}, true
	}
	if segments[0] == "watch" || segments[0] == "proxy" {
		r.Verb, segments = segments[0], segments[1:]
		if len(segments) == 0 {
			return r, false
		}
	}
	r.readObject(segments)
	if r.Verb == "" {
		r.Verb = verbOf(method, r.Name != "")
	}
	return r, true
}

func (r *Request) readObject(segments []string) {
	if segments[0] == "namespaces" && len(segments) > 1 {
		r.Namespace = segments[1]
		if len(segments) > 2 && !isNamespaceSubresource(segments[2]) {
			segments = segments[2:]
		}
	}
	r.Resource = segments[0]
	if len(segments) > 1 {
		r.Name = segments[1]
	}
	// What follows the name of a proxied object is the path at the far end.
	if len(segments) > 2 && r.Verb != "proxy" {
		r.Subresource = segments[2]
	}
}

func isNamespaceSubresource(segment string) bool { return segment == "status" || segment == "finalize" }

func verbOf(method string, named bool) string {
	switch method {
	case http.MethodGet, http.MethodHead:
		if named {
			return "get"
		}
		return "list"
	case http.MethodDelete:
		if named {
			return "delete"
		}
		return "deletecollection"
	case http.MethodPost:
		return "create"
	case http.MethodPut:
		return "update"
	case http.MethodPatch:
		return "patch"
	}
	return ""
}

func (r *Request) readListQuery(query neturl.Values) {
	if watch := query.Get("watch"); query.Has("watch") && watch != "0" && !strings.EqualFold(watch, "false") {
		r.Verb = "watch"
	}
	r.Name = selectedName(query)
}

// selectedName returns the one name that a field selector asks for. The server
// drops the selector when it cannot read any one of the list options.
func selectedName(query neturl.Values) string {
	var options metav1.ListOptions
	if metav1.Convert_url_Values_To_v1_ListOptions(&query, &options, nil) != nil {
		return ""
	}
	selector, err := fields.ParseSelector(options.FieldSelector)
	if err != nil {
		return ""
	}
	name, _ := selector.RequiresExactMatch("metadata.name")
	if name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/%") {
		return ""
	}
	if _, err := labels.Parse(options.LabelSelector); err != nil {
		return ""
	}
	return name
}

// Classified reports whether the API server picks a schema for r at all. The API
// reference has no exception, but the server lets long-running requests other
// than watches pass: the verb proxy, the subresources attach, exec, log,
// portforward and proxy, and the paths under /debug/pprof/. Matching does not
// look at this, and answers for those requests as for any other.
func (r Request) Classified() bool {
	if r.Verb == "watch" {
		return true
	}
	if r.Verb == "proxy" {
		return false
	}
	if !r.IsResource {
		return !strings.HasPrefix(r.Path, "/debug/pprof/")
	}
	switch r.Subresource {
	case "attach", "exec", "log", "portforward", "proxy":
		return false
	}
	return true
}

// String describes the request in one line, for people. The text may change.
func (r Request) String() string {
	sender := fmt.Sprintf("by %q in groups %q", r.User, r.Groups)
	if !r.IsResource {
		return fmt.Sprintf("%q of the path %q %s", r.Verb, r.Path, sender)
	}
	scope := "at cluster scope"
	if r.Namespace != "" {
		scope = fmt.Sprintf("in namespace %q", r.Namespace)
	}
	return fmt.Sprintf("%q of %q (API group %q) %s %s", r.Verb, r.resourceEntry(), r.APIGroup, scope, sender)
}

// resourceEntry is the resource as a rule lists it.
func (r *Request) resourceEntry() string {
	if r.Subresource == "" {
		return r.Resource
	}
	return r.Resource + "/" + r.Subresource
}
