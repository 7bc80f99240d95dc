package main

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

const (
	configurations = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
	schemas        = "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas"
	dryRun         = "?dryRun=All"
)

// scene is a real API server that calls the example. Other tests share that
// server, so it calls only for one namespace, and for objects labelled with it.
type scene struct {
	client    *controlplane.Client
	namespace string
	strict    atomic.Bool
	calls     atomic.Int64
}

func newScene(t *testing.T) *scene {
	s := &scene{client: controlplane.ForTest(t), namespace: "webhook-" + rand.String(8)}
	if err := s.client.EnsureNamespace(s.namespace); err != nil {
		t.Fatal(err)
	}
	s.removeLater(t, "/api/v1/namespaces/"+s.namespace)
	configuration := s.configuration(t, start(t, s))
	if err := s.client.Call(http.MethodPost, configurations, configuration, nil); err != nil {
		t.Fatal(err)
	}
	s.removeLater(t, configurations+"/"+configuration.Name)

	// The server learns of the configuration through a watch.
	for deadline := time.Now().Add(time.Minute); s.calls.Swap(0) == 0; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the server does not call the webhook")
		}
		s.do(t, http.MethodPost, s.sets()+dryRun, set("probe", ""), http.StatusCreated)
	}
	return s
}

func (s *scene) removeLater(t *testing.T, path string) {
	t.Cleanup(func() {
		if err := s.client.Call(http.MethodDelete, path, nil, nil); err != nil {
			t.Error(err)
		}
	})
}

// configuration returns webhook.yaml, pointed at the example and narrowed to s.
func (s *scene) configuration(t *testing.T, example running) (c registrationv1.ValidatingWebhookConfiguration) {
	data, err := os.ReadFile("webhook.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if err := yaml.UnmarshalStrict(data, &c); err != nil {
		t.Fatal(err)
	}
	hook := c.Webhooks[0]
	hook.ClientConfig = registrationv1.WebhookClientConfig{URL: ptr.To(example.url(*hook.ClientConfig.Service.Path)), CABundle: example.caBundle()}
	// A failed call must not pass for consent, nor a slow machine for a failure.
	hook.FailurePolicy, hook.TimeoutSeconds = ptr.To(registrationv1.Fail), ptr.To[int32](30)
	// The file spares the server these calls; other configurations do not.
	hook.Rules = append(hook.Rules, registrationv1.RuleWithOperations{
		Operations: []registrationv1.OperationType{registrationv1.Delete},
		Rule:       registrationv1.Rule{APIGroups: []string{"apps"}, APIVersions: []string{"v1"}, Resources: []string{"statefulsets"}},
	}, registrationv1.RuleWithOperations{
		Operations: []registrationv1.OperationType{registrationv1.OperationAll},
		Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"statefulsets/scale", "configmaps"}},
	})

	// A namespace selector lets every FlowSchema through, and an object selector no Scale.
	namespaced, clusterWide := hook.DeepCopy(), hook.DeepCopy()
	namespaced.NamespaceSelector.MatchLabels = map[string]string{"kubernetes.io/metadata.name": s.namespace}
	clusterWide.Name, clusterWide.ObjectSelector = "cluster."+hook.Name, &metav1.LabelSelector{MatchLabels: map[string]string{"test": s.namespace}}
	for i := range hook.Rules {
		namespaced.Rules[i].Scope, clusterWide.Rules[i].Scope = ptr.To(registrationv1.NamespacedScope), ptr.To(registrationv1.ClusterScope)
	}
	c.Name, c.Webhooks = s.namespace, []registrationv1.ValidatingWebhook{*namespaced, *clusterWide}
	return c
}

// ServeHTTP counts the calls, to tell what the webhook allowed from what it never saw.
func (s *scene) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.calls.Add(1)
	if s.strict.Load() {
		admission.Handler(admission.Strict()).ServeHTTP(w, r)
	} else {
		admission.Handler().ServeHTTP(w, r)
	}
}

func (s *scene) do(t *testing.T, method, path, body string, code int) controlplane.Response {
	t.Helper()
	var object any
	if body != "" {
		object = json.RawMessage(body)
	}
	response, err := s.client.Do(method, path, object)
	if err != nil || response.Code != code {
		t.Fatalf("%s %s: got %d, %v, want %d: %.1000s", method, path, response.Code, err, code, response.Body)
	}
	return response
}

func (s *scene) sets() string { return "/apis/apps/v1/namespaces/" + s.namespace + "/statefulsets" }

// set has no serviceName, unless spec gives one.
func set(name, spec string) string {
	return `{"metadata":{"name":"` + name + `","finalizers":["example.com/hold"]},"spec":{` + spec + `"selector":{"matchLabels":{"app":"web"}},
		"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"name":"web","image":"nginx"}]}}}}`
}

func (s *scene) schema(resources ...string) string {
	list, _ := json.Marshal(resources) // strings always marshal
	return `{"metadata":{"name":"` + s.namespace + `","labels":{"test":"` + s.namespace + `"}},"spec":{"priorityLevelConfiguration":{"name":"catch-all"},
		"rules":[{"subjects":[{"kind":"User","user":{"name":"nobody"}}],
		"resourceRules":[{"verbs":["get"],"apiGroups":[""],"clusterScope":true,"resources":` + string(list) + `}]}]}}`
}

// step is a client's request, and what the client must see.
type step struct {
	reason             string
	strict             bool
	method, path, body string
	code               int
	// warnings has a part of each warning, and cause the field of the first cause.
	warnings []string
	cause    string
}

func (s *scene) steps() []step {
	const post, patch, ok, created, invalid = http.MethodPost, http.MethodPatch, http.StatusOK, http.StatusCreated, http.StatusUnprocessableEntity
	const hostile = "X\r\nSet-Cookie: a\", 299 - \"\x00\x1b[2J\\"
	core, web, noService := "/api/v1/namespaces/"+s.namespace, s.sets()+"/web", []string{"(service-name)"}
	var many []string
	for i := range 1000 {
		many = append(many, "X"+strconv.Itoa(i)+strings.Repeat("界", 100))
	}
	return []step{
		{reason: "a breach is warned of", method: post, path: s.sets(), body: set("web", ""), code: created, warnings: noService},
		{
			reason: "the server's warning comes once", method: post, path: s.sets() + dryRun, code: created,
			body: set("db", `"revisionHistoryLimit":-1,`), warnings: []string{"revisionHistoryLimit", "(service-name)"},
		},
		{reason: "hostile text stays text", method: post, path: schemas + dryRun, body: s.schema(hostile), code: created, warnings: []string{strconv.Quote(hostile)}},
		{
			reason: "the server cuts no warning", method: post, path: schemas + dryRun, body: s.schema(many...), code: created,
			warnings: append(slices.Repeat([]string{"(resource-name)"}, 10), "and 990 more"),
		},
		{reason: "a good set", strict: true, method: post, path: s.sets() + dryRun, body: set("db", `"serviceName":"db",`), code: created},
		{reason: "a set is denied", strict: true, method: post, path: s.sets(), body: set("db", ""), code: invalid, cause: "spec.serviceName"},
		{
			reason: "a schema is denied", strict: true, method: post, path: schemas + dryRun, body: s.schema(hostile),
			code: invalid, cause: "spec.rules[0].resourceRules[0].resources[0]",
		},
		{
			reason: "Endpoints are denied", strict: true, method: post, path: core + "/endpoints",
			body: `{"metadata":{"name":"db"},"subsets":[{"addresses":[{"ip":"10.0.0.1"}],"notReadyAddresses":[{"ip":"10.0.0.1"}]}]}`,
			code: invalid, cause: "subsets[0].notReadyAddresses[0].ip", warnings: []string{"deprecated"},
		},
		{reason: "an unknown kind", strict: true, method: post, path: core + "/configmaps" + dryRun, body: `{"metadata":{"name":"db"}}`, code: created},
		{
			reason: "an old breach blocks no update", strict: true, method: patch, path: web, code: ok,
			body: `{"spec":{"updateStrategy":{"rollingUpdate":{"partition":9}}}}`, warnings: []string{"(partition-above-replicas)", "(service-name)"},
		},
		{reason: "a good status", strict: true, method: patch, path: web + "/status", body: `{"status":{"replicas":1}}`, code: ok},
		{
			reason: "a status is denied", strict: true, method: patch, path: web + "/status",
			body: `{"status":{"conditions":[{"status":"True"}]}}`, code: invalid, cause: "status.conditions[0].type",
		},
		{reason: "scale", strict: true, method: patch, path: web + "/scale", body: `{"spec":{"replicas":10}}`, code: ok},
		{reason: "delete", strict: true, method: http.MethodDelete, path: web, code: ok},
		{reason: "the finalizer can go", strict: true, method: patch, path: web, body: `{"metadata":{"finalizers":null}}`, code: ok, warnings: noService},
	}
}

func TestBehindARealServer(t *testing.T) {
	s := newScene(t)
	for _, step := range s.steps() {
		t.Run(step.reason, func(t *testing.T) {
			s.strict.Store(step.strict)
			response := s.do(t, step.method, step.path, step.body, step.code)
			if s.calls.Swap(0) == 0 {
				t.Error("the server did not call the webhook")
			}
			step.check(t, response)
		})
	}
	s.do(t, http.MethodGet, s.sets()+"/web", "", http.StatusNotFound)
}

func (step step) check(t *testing.T, response controlplane.Response) {
	if !slices.EqualFunc(response.Warnings, step.warnings, strings.Contains) {
		t.Errorf("warnings = %q, want one with each of %q", response.Warnings, step.warnings)
	}
	if step.cause == "" {
		return
	}
	var status metav1.Status
	if err := json.Unmarshal(response.Body, &status); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(status.Message, "kuberules.example.com") || status.Reason != metav1.StatusReasonInvalid ||
		status.Details == nil || len(status.Details.Causes) != 1 || status.Details.Causes[0].Field != step.cause {
		t.Errorf("got %s, want the webhook's denial of %s", response.Body, step.cause)
	}
}
