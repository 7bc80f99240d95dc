package flowschema_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/flowschema/flowschematest"
)

type part interface {
	Matches(flowschema.Request) (bool, error)
}

func urlRule(urls string) part { return onPaths(user("*"), "*", urls).NonResourceRules[0] }

func resourceRule(resources, namespaces string) part {
	return onResources(user("*"), "*", resources, namespaces).ResourceRules[0]
}

func TestExamplesOfTheReference(t *testing.T) {
	both := onPaths(group("system:authenticated"), "*", "*")
	both.Subjects = append(both.Subjects, group("system:unauthenticated"))
	noRules := schema("a", 0)
	get := func(path string) flowschema.Request { return request("GET "+path, "alice", "system:authenticated") }
	for _, test := range []struct {
		reason  string
		part    part
		request flowschema.Request
		want    bool
	}{
		{"/healthz is legal", urlRule("/healthz"), get("/healthz"), true},
		{"/hea is not a prefix of letters", urlRule("/hea"), get("/healthz"), false},
		{"nor is /hea/*", urlRule("/hea/*"), get("/healthz"), false},
		{"against the reference, /hea matches something", urlRule("/hea"), get("/hea/x"), true},
		{"and so does /hea/*", urlRule("/hea/*"), get("/hea/x"), true},
		{"/healthz/* matches each component's check", urlRule("/healthz/*"), get("/healthz/etcd"), true},
		{"but not their sum", urlRule("/healthz/*"), get("/healthz"), false},
		{"* matches every other URL", urlRule("*"), get("/version"), true},
		{"but no resource", urlRule("*"), get("/api/v1/pods"), false},
		{"a resource rule matches no other URL", resourceRule("*", ",*"), get("/version"), false},
		{"a resource", resourceRule("services,nodes/status", ""), get("/api/v1/services"), true},
		{"a subresource", resourceRule("services,nodes/status", ""), get("/api/v1/nodes/n/status"), true},
		{"not its parent", resourceRule("services,nodes/status", ""), get("/api/v1/nodes/n"), false},
		{"not another's subresource", resourceRule("services,nodes/status", ""), get("/api/v1/services/s/status"), false},
		{"namespace * matches any namespace", resourceRule("*", "*"), get("/api/v1/namespaces/a/pods"), true},
		{"but not all at once", resourceRule("*", "*"), get("/api/v1/pods"), false},
		{"clusterScope does", resourceRule("*", ""), get("/api/v1/pods"), true},
		{"and matches no single one", resourceRule("*", ""), get("/api/v1/namespaces/a/pods"), false},
		{"the two groups match a user", both, get("/"), true},
		{"and the anonymous", both, request("GET /", "system:anonymous", "system:unauthenticated"), true},
		{"against the reference, not a sender in neither", both, request("GET /", "alice"), false},
		{"user *", user("*"), get("/"), true},
		{"group * needs no group", group("*"), request("GET /", "alice"), true},
		{"account * ignores the name", account("a", "*"), request("GET /", "system:serviceaccount:a:b"), true},
		{"but not the namespace", account("a", "*"), request("GET /", "system:serviceaccount:ab:b"), false},
		{"no rules match no request", &noRules, get("/"), false},
	} {
		if got, err := test.part.Matches(test.request); err != nil || got != test.want {
			t.Errorf("%s: got %t, error %v", test.reason, got, err)
		}
	}
}

func TestMatchesRefusesInvalidParts(t *testing.T) {
	nested := schema("a", 0, onPaths(user("a"), "get", "/"), onPaths(user("a"), "get,post", "/"))
	for _, test := range []struct {
		reason string
		part   part
		want   string
	}{
		{"the reference calls /hea* illegal", urlRule("/hea*"), `nonResourceURLs[0]: Invalid value: "/hea*"`},
		{"* stands alone", resourceRule("*,pods", ""), `resources[0]: Invalid value: "*"`},
		{"a kind needs its member", flowschema.Subject{Kind: flowschema.KindUser}, "user: Required"},
		{"the path is whole", &nested, `spec.rules[1].nonResourceRules[0].verbs[1]: Unsupported value: "post"`},
		{"nil", (*flowschema.FlowSchema)(nil), "the FlowSchema is nil"},
		{"a zero schema", &flowschema.FlowSchema{}, "spec.priorityLevelConfiguration.name:"},
		{"a zero rule", flowschema.Rule{}, "subjects: Required"},
		{"a zero subject", flowschema.Subject{}, `kind: Unsupported value: ""`},
		{"a zero resource rule", flowschema.ResourceRule{}, "verbs: Required"},
		{"a zero non-resource rule", flowschema.NonResourceRule{}, "verbs: Required"},
	} {
		if got, err := test.part.Matches(request("GET /", "a")); got || err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s: got %t, error %v, want %q", test.reason, got, err, test.want)
		}
	}
}

func TestMatchesAgreesWithScan(t *testing.T) {
	requests := rapid.SliceOfN(flowschematest.Request(), 20, 20)
	rapid.Check(t, func(t *rapid.T) {
		schema := flowschematest.FlowSchema().Draw(t, "schema")
		for _, r := range requests.Draw(t, "requests") {
			if got, err := schema.Matches(r); err != nil || got != scanSchema(schema, &r) {
				t.Fatalf("%v: got %t, error %v", r, got, err)
			}
		}
	})
}
