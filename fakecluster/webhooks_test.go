package fakecluster_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/fakecluster"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// admissionServer answers by the first word of the path, and notes each call as "path OPERATION".
type admissionServer struct {
	mu    sync.Mutex
	calls []string
}

func (s *admissionServer) takeCalls() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := strings.Join(s.calls, ", ")
	s.calls = nil
	return calls
}

func (s *admissionServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	must(0, json.Unmarshal(must(io.ReadAll(r.Body)), &review))
	call := r.URL.Path[1:] + " " + string(review.Request.Operation)
	if *review.Request.DryRun {
		call += " dry"
	}
	s.mu.Lock()
	s.calls = append(s.calls, call)
	s.mu.Unlock()

	response := &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
	patch := func(text string) {
		response.Patch, response.PatchType = []byte(text), ptr.To(admissionv1.PatchTypeJSONPatch)
	}
	switch behaviour, argument, _ := strings.Cut(r.URL.Path[1:], "/"); behaviour {
	case "set":
		patch(`[{"op":"add","path":"/data/` + argument + `","value":"` + review.Request.UserInfo.Username + `"}]`)
	case "misfit":
		patch(`[{"op":"remove","path":"/nothing/here"}]`)
	case "blank":
		patch(`[{"op":"replace","path":""}]`)
	case "garble":
		patch("{")
	case "warn":
		response.Warnings = []string{"be careful"}
	case "deny":
		response.Allowed, response.Result = false, &metav1.Status{Message: "not today"}
	case "conflict":
		response.Allowed, response.Result = false, &metav1.Status{Code: http.StatusConflict, Reason: metav1.StatusReasonConflict}
	case "forget":
		response.UID = ""
	case "crash":
		w.WriteHeader(http.StatusBadGateway)
		return
	case "redirect":
		http.Redirect(w, r, "/allow", http.StatusTemporaryRedirect)
		return
	case "hang":
		<-r.Context().Done()
		return
	}
	w.Header().Set("Content-Type", "application/json")
	must(0, json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: response}))
}

func startTLS(t *testing.T, handler http.Handler) (url string, caBundle []byte) {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	return server.URL, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}

// configure makes a configuration for the ConfigMaps that have its name as a label. Each of
// hooks has further fields of a webhook, and overrides those above it.
func configure(t *testing.T, config *rest.Config, kind, name string, hooks []string) {
	t.Helper()
	body := "metadata: {name: " + name + "}\nwebhooks:"
	for i, hook := range hooks {
		body += fmt.Sprintf(`
- {name: hook%d.example.com, sideEffects: None, admissionReviewVersions: [v1], objectSelector: {matchLabels: {hook: %s}},
   rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: ["*"]}], %s}`, i, name, hook)
	}
	path := "/apis/admissionregistration.k8s.io/v1/" + kind + "webhookconfigurations"
	if response, answer := send(t, config, "POST "+path, body, "Content-Type: application/yaml"); response.StatusCode != http.StatusCreated {
		t.Fatal(answer)
	}
	t.Cleanup(func() {
		client := kubernetes.NewForConfigOrDie(config).AdmissionregistrationV1().RESTClient()
		must(0, client.Delete().AbsPath(path, name).Do(context.WithoutCancel(t.Context())).Error())
	})
}

func TestAdmissionWebhooks(t *testing.T) {
	const mutating, validating = "mutating", "validating"
	// A hook is a path, and perhaps further fields. want is a part of the body or of the warnings.
	tests := []struct {
		reason, kind string
		hooks        []string
		query        string
		code         int
		want, calls  string
	}{
		{"patches apply in order", mutating, []string{"set/a", "set/b"}, "", 201, `"a":"admin","b":"admin"`, "set/a CREATE, set/b CREATE"},
		{"a webhook is called again after a later change", mutating, []string{"set/a reinvocationPolicy: IfNeeded", "set/b"}, "", 201, "", "set/a CREATE, set/b CREATE, set/a CREATE"},
		{"but not after its own", mutating, []string{"set/a reinvocationPolicy: IfNeeded", "allow"}, "", 201, "", "set/a CREATE, allow CREATE"},
		{"a patched object is validated", mutating, []string{"set/a!"}, "", 422, "data[a!]", "set/a! CREATE"},
		{"a patch that does not fit fails under any policy", mutating, []string{"misfit failurePolicy: Ignore"}, "", 500, "InternalError", "misfit CREATE"},
		{"one that cannot be read follows the policy", mutating, []string{"garble failurePolicy: Ignore"}, "", 201, "", "garble CREATE"},
		{"a refusal stops the later ones", mutating, []string{"deny", "set/a"}, "", 400, `admission webhook \"hook0.example.com\" denied the request: not today`, "deny CREATE"},
		{"a dry run is told", mutating, []string{"set/a"}, "?dryRun=All", 201, `"a":"admin"`, "set/a CREATE dry"},
		{"validating webhooks are all called", validating, []string{"deny", "deny"}, "", 400, "not today", "deny CREATE, deny CREATE"},
		{"a refusal keeps its code and reason", validating, []string{"conflict failurePolicy: Ignore"}, "", 409, `"reason":"Conflict"`, "conflict CREATE"},
		{"a warning is passed on", validating, []string{"warn"}, "", 201, `299 - "be careful"`, "warn CREATE"},
		{"a validating webhook may not patch", validating, []string{"set/a"}, "", 500, "failed calling webhook", "set/a CREATE"},
		{"an answer needs the uid", validating, []string{"forget"}, "", 500, "failed calling webhook", "forget CREATE"},
		{"but not in v1beta1", validating, []string{"forget admissionReviewVersions: [v1beta1]"}, "", 201, "", "forget CREATE"},
		{"an HTTP error", validating, []string{"crash"}, "", 500, "failed calling webhook", "crash CREATE"},
		{"may be ignored", validating, []string{"crash failurePolicy: Ignore"}, "", 201, "", "crash CREATE"},
		{"a time-out", validating, []string{"hang timeoutSeconds: 1"}, "", 500, "deadline exceeded", "hang CREATE"},
		{"a false condition", validating, []string{`deny matchConditions: [{name: c, expression: "object.data.key == 'other'"}]`}, "", 201, "", ""},
		{"a true one", validating, []string{`deny matchConditions: [{name: c, expression: "object.data.key == 'value'"}]`}, "", 400, "not today", "deny CREATE"},
		{"one that fails", validating, []string{`allow matchConditions: [{name: c, expression: "object.data.absent == ''"}]`}, "", 403, "Forbidden", ""},
		{"another namespace", validating, []string{"deny namespaceSelector: {matchLabels: {a: b}}"}, "", 201, "", ""},
	}
	onBothServers(t, func(t *testing.T, config *rest.Config, namespace string) {
		server := new(admissionServer)
		url, caBundle := startTLS(t, server)
		for i, test := range tests {
			configure(t, config, test.kind, fmt.Sprint(namespace, "-", i), lists.Map(test.hooks, func(hook string) string {
				path, fields, _ := strings.Cut(hook, " ")
				return fmt.Sprintf("clientConfig: {url: %q, caBundle: %s}, %s", url+"/"+path, must(json.Marshal(caBundle)), fields)
			}))
		}
		if config.Transport == nil {
			time.Sleep(2 * time.Second) // a real server learns of configurations through a cache
		}
		for i, test := range tests {
			object := fmt.Sprintf(`{"metadata":{"name":"m%d","labels":{"hook":"%s-%[1]d"}},"data":{"key":"value"}}`, i, namespace)
			response, body := send(t, config, "POST /api/v1/namespaces/"+namespace+"/configmaps"+test.query, object)
			body += response.Header.Get("Warning")
			if calls := server.takeCalls(); response.StatusCode != test.code || !strings.Contains(body, test.want) || calls != test.calls {
				t.Errorf("%s: got %d after %q: %s\nwant %d after %q with %s", test.reason, response.StatusCode, calls, body, test.code, test.calls, test.want)
			}
		}
	})
}

func TestWebhooksStayOnLoopback(t *testing.T) {
	server := new(admissionServer)
	url, caBundle := startTLS(t, server)
	bundle := string(must(json.Marshal(caBundle)))
	tests := []struct{ reason, clientConfig, want, calls string }{
		{"a redirect is not followed", `url: "` + url + `/redirect", caBundle: ` + bundle, "307", "redirect CREATE"},
		{"the certificate is checked", `url: "` + url + `/allow"`, "certificate", ""},
		{"localhost is loopback", `url: "` + strings.Replace(url, "127.0.0.1", "localhost", 1) + `/allow", caBundle: ` + bundle, "not localhost", ""},
		{"a Service has no pods", "service: {namespace: shop, name: other}", "HandleService", ""},
		{"but may have a handler", "service: {namespace: shop, name: hooks, path: /deny}", "not today", "deny CREATE"},
		{"whose panic is a failed call", "service: {namespace: shop, name: broken}", "panicked: oh dear", ""},
	}
	c := fakecluster.Start(t, fakecluster.Options{})
	c.HandleService("shop", "hooks", server)
	c.HandleService("shop", "broken", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("oh dear") }))
	for i, test := range tests {
		configure(t, c.Config(), "validating", fmt.Sprint("c", i), []string{"clientConfig: {" + test.clientConfig + "}"})
		_, body := send(t, c.Config(), "POST /api/v1/namespaces/default/configmaps", fmt.Sprintf(`{"metadata":{"name":"m","labels":{"hook":"c%d"}}}`, i))
		if calls := server.takeCalls(); !strings.Contains(body, test.want) || calls != test.calls {
			t.Errorf("%s: got %s after %q", test.reason, body, calls)
		}
	}
}

func TestAWebhookPatchWithoutAValueIsAnError(t *testing.T) {
	c := fakecluster.Start(t, fakecluster.Options{})
	c.HandleService("shop", "hooks", new(admissionServer))
	configure(t, c.Config(), "mutating", "c", []string{"clientConfig: {service: {namespace: shop, name: hooks, path: /blank}}"})
	response, body := send(t, c.Config(), "POST /api/v1/namespaces/default/configmaps", `{"metadata":{"name":"m","labels":{"hook":"c"}}}`)
	if response.StatusCode != http.StatusInternalServerError || !strings.Contains(body, "cannot be applied") {
		t.Errorf("got %s", body)
	}
}

func TestAWebhookCanUseTheCluster(t *testing.T) {
	c, server := fakecluster.Start(t, fakecluster.Options{}), new(admissionServer)
	maps := kubernetes.NewForConfigOrDie(c.Config()).CoreV1().ConfigMaps("default")
	c.HandleService("shop", "hooks", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		must(maps.Create(r.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "audit-"}}, metav1.CreateOptions{}))
		server.ServeHTTP(w, r)
	}))
	configure(t, c.Config(), "mutating", "c", []string{"clientConfig: {service: {namespace: shop, name: hooks, path: /allow}}"})
	labelled := configMap("a")
	labelled.Labels = map[string]string{"hook": "c"}
	must(maps.Update(t.Context(), must(maps.Create(t.Context(), labelled, metav1.CreateOptions{})), metav1.UpdateOptions{}))
	must(0, maps.Delete(t.Context(), "a", metav1.DeleteOptions{}))
	if calls, left := server.takeCalls(), must(maps.List(t.Context(), metav1.ListOptions{})).Items; calls != "allow CREATE, allow UPDATE, allow DELETE" || len(left) != 3 {
		t.Errorf("the calls were %q, and %d objects are left", calls, len(left))
	}
}
