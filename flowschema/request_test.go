package flowschema_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/flowschema"
)

// These are the readings that the recorded cases leave out.
func TestParseRequest(t *testing.T) {
	type r = flowschema.Request
	const byName = "/api/v1/pods?fieldSelector=metadata.name%3D"
	list := r{IsResource: true, Verb: "list", Path: "/api/v1/pods", Resource: "pods"}
	with := func(verb, name string) r { out := list; out.Verb, out.Name = verb, name; return out }
	for _, test := range []struct {
		reason, method, url string
		want                r
	}{
		{"the host is ignored", "GET", "https://cluster.example:6443/api/v1/pods", list},
		{"a URL without a path asks for the root", "GET", "https://cluster.example", r{Verb: "get", Path: "/"}},
		{"methods are case-sensitive", "get", "/api/v1/pods", with("", "")},
		{"any method is a verb for a path", "PROPFIND", "/version", r{Verb: "propfind", Path: "/version"}},
		{"two slashes do not start a host", "GET", "//api/v1/pods", r{IsResource: true, Verb: "list", Path: "//api/v1/pods", Resource: "pods"}},
		{"an empty name leaves a list", "GET", "/api/v1/pods//status", r{IsResource: true, Verb: "list", Path: "/api/v1/pods//status", Resource: "pods", Subresource: "status"}},
		{"one term of a selector is enough", "GET", byName + "x,a%3Db", with("list", "x")},
		{"a name must fit in a path", "GET", byName + "..", list},
		{"a bad option hides the name", "GET", byName + "x&limit=z", list},
		{"but not the watch", "GET", byName + "x&labelSelector=a%20b&watch=1", with("watch", "")},
		{"a bad selector names nothing", "GET", byName + "x,a", list},
		{"the verb proxy has no subresource", "GET", "/api/v1/proxy/nodes/n/stats", r{IsResource: true, Verb: "proxy", Path: "/api/v1/proxy/nodes/n/stats", Resource: "nodes", Name: "n"}},
		{
			"what follows the subresource is not read", "PUT", "/apis/g/v1/watch/namespaces/ns/r/n/s/a/b",
			r{IsResource: true, Verb: "watch", Path: "/apis/g/v1/watch/namespaces/ns/r/n/s/a/b", APIGroup: "g", Namespace: "ns", Resource: "r", Name: "n", Subresource: "s"},
		},
	} {
		got, err := flowschema.ParseRequest(test.method, test.url)
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", test.reason, err, diff)
		}
	}
}

func TestParseRequestErrors(t *testing.T) {
	for _, test := range []struct{ reason, method, url, want string }{
		{"no method", "", "/", "not an HTTP method"},
		{"arguments swapped", "/healthz", "/", "not an HTTP method"},
		{"no URL", "GET", "", "want a path"},
		{"no leading slash", "GET", "api/v1/pods", "want a path"},
		{"a bad escape", "GET", "/%zz", "want a path"},
		{"a host without a scheme", "GET", "localhost:6443/api", "has no path"},
		{"nothing to watch", "GET", "/api/v1/watch", `needs a resource after "watch"`},
		{"nothing to proxy", "GET", "/apis/apps/v1/proxy/", `needs a resource after "proxy"`},
	} {
		if _, err := flowschema.ParseRequest(test.method, test.url); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: error %v, want %q", test.reason, err, test.want)
		}
	}
}

func TestParseHTTPRequest(t *testing.T) {
	want := request("GET /api/v1/pods?watch", "")
	for reason, r := range map[string]*http.Request{
		"a server's request":           httptest.NewRequest(http.MethodGet, "/api/v1/pods?watch", nil),
		"a client's, without a method": {URL: &url.URL{Path: "/api/v1/pods", RawQuery: "watch"}},
	} {
		got, err := flowschema.ParseHTTPRequest(r)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", reason, err, diff)
		}
	}
	for _, r := range []*http.Request{nil, {}} {
		if _, err := flowschema.ParseHTTPRequest(r); err == nil {
			t.Errorf("%v: no error", r)
		}
	}
}

func TestClassified(t *testing.T) {
	for line, want := range map[string]bool{
		"GET /api/v1/nodes/a/log":                   false,
		"GET /apis/x/v1/widgets/a/exec":             false,
		"GET /api/v1/watch/namespaces/a/pods/b/log": true,
		"GET /debug/pprof":                          true,
		"GET /debug/pprof/heap":                     false,
		"WATCH /debug/pprof/":                       true,
		"PROXY /version":                            false,
	} {
		if got := request(line, "").Classified(); got != want {
			t.Errorf("%s: classified is %t", line, got)
		}
	}
}

func FuzzParseRequest(f *testing.F) {
	f.Add("GET", "/api/v1/namespaces/a/pods?watch=1&fieldSelector=metadata.name%3Dx&labelSelector=a+in+(b)&limit=1")
	f.Add("PUT", "https://cluster.example/apis/apps/v1/namespaces/a/statefulsets/b/scale")
	f.Add("DELETE", "/api/v1/watch/namespaces/a/finalize")
	f.Add("HEAD", "/healthz/%65tcd/../")
	matcher, twin := newMatcher(f, flowschema.Builtin()), newScan(flowschema.Builtin())
	f.Fuzz(func(t *testing.T, method, target string) {
		r, err := flowschema.ParseRequest(method, target)
		if err != nil {
			if !cmp.Equal(r, flowschema.Request{}) {
				t.Fatalf("%+v comes with the error %v", r, err)
			}
			return
		}
		parts := r.APIGroup + r.Namespace + r.Resource + r.Subresource + r.Name
		if strings.Contains(parts, "/") || !r.IsResource && (parts != "" || r.Verb != strings.ToLower(method)) {
			t.Fatalf("inconsistent: %#v", r)
		}
		if strings.ContainsAny(r.String(), "\r\n") {
			t.Fatalf("more than one line: %s", r)
		}

		// The query can only turn a list into a watch, and give it a name.
		again, err := flowschema.ParseHTTPRequest(&http.Request{Method: method, URL: &url.URL{Path: r.Path}})
		if again.Verb == "list" && (r.Verb == "list" || r.Verb == "watch") {
			again.Verb, again.Name = r.Verb, r.Name
		}
		if diff := cmp.Diff(r, again); err != nil || diff != "" {
			t.Fatalf("the path alone: error %v\n%s", err, diff)
		}

		r.Groups = []string{"system:nodes", "system:authenticated"}
		got, _ := matcher.Match(r)
		if want, _ := twin.Match(r); got != want {
			t.Fatalf("%v: got %v, want %v", r, got, want)
		}
	})
}
