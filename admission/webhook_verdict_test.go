package admission_test

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/validation"
)

// reviewedSet returns a set that draws no warning, with more members in its spec,
// and then with each pair of texts replaced.
func reviewedSet(spec string, replace ...string) string {
	return strings.NewReplacer(replace...).Replace(`{"apiVersion":"apps/v1","kind":"StatefulSet","metadata":{"name":"web"},"spec":{` + spec +
		`"serviceName":"web","selector":{"matchLabels":{"app":"web"}},` +
		`"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"name":"web","image":"nginx"}]}}},"status":{}}`)
}

func reviewedEndpoints(subsets string) string {
	return `{"apiVersion":"v1","kind":"Endpoints","metadata":{"name":"web"},"subsets":[` + subsets + `]}`
}

func reviewedSchema(resources string) string {
	return `{"apiVersion":"flowcontrol.apiserver.k8s.io/v1","kind":"FlowSchema","metadata":{"name":"web"},` +
		`"spec":{"priorityLevelConfiguration":{"name":"low"},"rules":[{"subjects":[{"kind":"User","user":{"name":"*"}}],` +
		`"resourceRules":[{"verbs":["get"],"apiGroups":[""],"clusterScope":true,` + resources + `}]}]}}`
}

// reviewCase gives the rules that speak under Strict. Without it, all of them warn.
type reviewCase struct {
	reason         string
	review         review
	opts           []admission.Option
	denied, warned []string
}

const (
	unusedClaim = `"volumeClaimTemplates":[{"metadata":{"name":"data"},"spec":{"accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"1Gi"}}}}],`
	bothLists   = `"addresses":[{"ip":"10.0.0.1"}],"notReadyAddresses":[{"ip":"10.0.0.1"}]`
	ofStatus    = `"subResource":"status",`
	notChecked  = "not checked"
)

func setWithoutService(spec string, replace ...string) string {
	return reviewedSet(spec, append(replace, `"serviceName":"web",`, "")...)
}

func setWithConditions(conditions string) string {
	return setWithoutService("", `"status":{}`, `"status":{"conditions":[`+conditions+`]}`)
}

func reviewCases() []reviewCase {
	return slices.Concat(ruleCases(), operationCases(), newerClusterCases())
}

func ruleCases() []reviewCase {
	const partition = `"updateStrategy":{"rollingUpdate":{"partition":5}},`
	longProtocol := reviewedEndpoints(`{"addresses":[{"ip":"10.0.0.1"}],"ports":[{"port":27017,"appProtocol":"mongodb-wire-protocol"}]}`)
	refusedPods := setWithoutService("", "StatefulSet", "Deployment", `"nginx"`, `"nginx "`)
	return []reviewCase{
		{reason: "a good object", review: review{object: reviewedSet("")}, opts: []admission.Option{nil}},
		{reason: "a set's breaches", review: review{object: setWithoutService(unusedClaim)}, denied: []string{"service-name", "claim-not-mounted"}},
		{reason: "a breach of Endpoints", review: review{object: reviewedEndpoints("{" + bothLists + "}")}, denied: []string{"ready-and-not-ready"}},
		{
			reason: "two breaches in one field", review: review{object: reviewedSchema(`"resources":["Pods","Pods"]`)},
			denied: []string{"repeated-entry", "resource-name", "resource-name"},
		},
		{
			reason: "advice comes with a denial", review: review{object: setWithoutService(partition)},
			denied: []string{"service-name"}, warned: []string{"partition-above-replicas"},
		},
		{
			reason: "a silenced rule neither warns nor denies", review: review{object: setWithoutService(partition + unusedClaim)},
			opts: []admission.Option{validation.Silence("service-name", "partition-above-replicas")}, denied: []string{"claim-not-mounted"},
		},
		{reason: "a user's appProtocol", review: review{object: longProtocol}, denied: []string{"app-protocol"}},
		{
			reason: "the Endpoints controller has it from a Service", warned: []string{"app-protocol"},
			review: review{object: longProtocol, more: `"userInfo":{"username":"system:serviceaccount:kube-system:endpoint-controller"},`},
		},
		{
			reason: "also if the controllers share one account", warned: []string{"app-protocol"},
			review: review{object: longProtocol, more: `"userInfo":{"username":"system:kube-controller-manager"},`},
		},
		{
			reason: "or are known only by their label", warned: []string{"app-protocol"},
			review: review{object: strings.Replace(longProtocol, `"name"`, `"labels":{"endpoints.kubernetes.io/managed-by":"endpoint-controller"},"name"`, 1)},
		},
		{reason: "other kinds pass", review: review{object: refusedPods}},
		{reason: "unless all are asked for", review: review{object: refusedPods}, opts: []admission.Option{admission.AllKinds()}, warned: []string{"pod-refused"}},
		{
			reason: "a release that stores a bad pod spec gets advice", review: review{object: reviewedSet("", `"image":"nginx"`, `"image":""`)},
			opts: []admission.Option{admission.For(recorded.Config("1.33"))}, warned: []string{"pod-refused"},
		},
		{reason: "the server gives its own warnings", review: review{object: reviewedSet(`"revisionHistoryLimit":-1,"novel":1,`)}},
		{reason: "the server's errors are no causes", review: review{object: setWithoutService(`"replicas":-1,`)}, denied: []string{"service-name"}},
		{reason: "a dry run is a request like any", review: review{object: setWithoutService(""), more: `"dryRun":true,`}, denied: []string{"service-name"}},
		{
			reason: "the request names the type and the namespace",
			review: review{
				object: setWithoutService("", `"apiVersion":"apps/v1","kind":"StatefulSet",`, ""),
				more:   `"namespace":"shop","requestKind":{"group":"apps","version":"v1","kind":"StatefulSet"},`,
			},
			denied: []string{"service-name"},
		},
		{
			reason: "the server converted from a version that is unknown here",
			review: review{
				object: setWithoutService(""),
				more:   `"kind":{"group":"apps","version":"v1","kind":"StatefulSet"},"requestKind":{"group":"apps","version":"v2","kind":"StatefulSet"},`,
			},
			denied: []string{"service-name"},
		},
		{reason: "a gated field came, so it was kept", review: review{object: reviewedSet("", `"containers"`, `"hostnameOverride":"h","containers"`)}},
		{
			reason: "maxUnavailable came, so its gate is on", opts: []admission.Option{admission.WithoutMaxUnavailable()},
			review: review{object: reviewedSet(`"replicas":5,"updateStrategy":{"rollingUpdate":{"maxUnavailable":"50%"}},`)},
			warned: []string{"max-unavailable-rounding"},
		},
		{reason: "a beta version came, so it is served", review: review{object: strings.Replace(reviewedSchema(`"resources":["pods"]`), "/v1", "/v1beta2", 1)}},
	}
}

func operationCases() []reviewCase {
	const condition = `{"type":"Ready","status":"True"}`
	bad, twice := setWithoutService(""), setWithConditions(condition+","+condition)
	return []reviewCase{
		{
			reason: "an update is denied only its new breach", review: review{object: setWithoutService(unusedClaim), old: bad},
			denied: []string{"claim-not-mounted"}, warned: []string{"service-name"},
		},
		{
			reason: "a finalizer can always go", warned: []string{"service-name"},
			review: review{object: bad, old: setWithoutService("", `"metadata":{"name"`, `"metadata":{"finalizers":["a.b/c"],"name"`)},
		},
		{reason: "a status update is judged by its status", review: review{object: twice, old: bad, more: ofStatus}, denied: []string{"condition-type"}},
		{reason: "an old breach of the status", review: review{object: twice, old: twice, more: ofStatus}, warned: []string{"condition-type"}},
		{reason: "an update is not judged by its status", review: review{object: twice, old: bad}, warned: []string{"service-name"}},
		{
			reason: "a Deployment whose old object cannot be decoded is checked as a new one", opts: []admission.Option{admission.AllKinds()},
			review: review{
				object: setWithoutService("", "StatefulSet", "Deployment", `"app"`, `"helm.sh/chart"`),
				old:    setWithoutService(`"replicas":"two",`, "StatefulSet", "Deployment"),
			},
			warned: []string{"release-label"},
		},
		{reason: "Endpoints have no status", review: review{object: reviewedEndpoints("{" + bothLists + "}"), old: reviewedEndpoints(""), more: ofStatus}},
		{reason: "scale", review: review{object: `{"apiVersion":"autoscaling/v1","kind":"Scale"}`, old: "{}", more: `"subResource":"scale",`}},
		{reason: "an unknown subresource", review: review{object: bad, old: reviewedSet(""), more: `"subResource":"restart",`}},
		{reason: "delete", review: review{operation: "DELETE", old: bad}},
		{reason: "connect", review: review{operation: "CONNECT", object: `{"apiVersion":"v1","kind":"PodExecOptions"}`}},
		{reason: "an unknown operation", review: review{operation: "RENAME", object: bad}},
		{reason: "another kind", review: review{object: `{"apiVersion":"v1","kind":"ConfigMap"}`}},
		{reason: "a custom kind of the same name", review: review{object: setWithoutService("", "apps/v1", "apps.kruise.io/v1beta1")}},
	}
}

func newerClusterCases() []reviewCase {
	service, claim, ready := []string{"service-name"}, []string{"claim-not-mounted"}, []string{"ready-and-not-ready"}
	appProtocol := func(name string) string {
		return reviewedEndpoints(`{"addresses":[{"ip":"10.0.0.1"}],"ports":[{"port":80,"appProtocol":"` + name + `"}]}`)
	}
	var manyFields strings.Builder
	for i := range 100 {
		fmt.Fprintf(&manyFields, `"novel%d":1,`, i)
	}
	return []reviewCase{
		{reason: "a new strategy", review: review{object: reviewedSet(`"updateStrategy":{"type":"Recreate"},`)}},
		{reason: "a field that became mutable", review: review{object: reviewedSet(`"podManagementPolicy":"Parallel",`), old: reviewedSet("")}},
		{reason: "a new field of the request", review: review{object: reviewedSet(""), more: `"novel":{},"userInfo":7,`}},
		{
			reason: "a new version",
			review: review{object: setWithoutService("", "apps/v1", "apps/v2"), more: `"kind":{"group":"apps","version":"v2","kind":"StatefulSet"},`},
		},
		{reason: "a value of a new type", review: review{object: setWithoutService(`"replicas":"auto",`)}, warned: []string{notChecked}},
		{
			reason: "a quantity that would take hours", warned: []string{notChecked},
			review: review{object: reviewedSet(unusedClaim, "1Gi", "1e999999999")},
		},
		{reason: "an old object that cannot be read", review: review{object: setWithoutService(""), old: reviewedSet(unusedClaim, "1Gi", "1e-999999999")}, warned: service},
		{reason: "a new protocol of Kubernetes", review: review{object: appProtocol("kubernetes.io/h3")}, warned: []string{"app-protocol"}},
		{reason: "no release decides what IANA allows", review: review{object: appProtocol("far-too-long-for-iana")}, denied: []string{"app-protocol"}},
		{
			reason: "a new status of a condition", warned: []string{"condition-status"},
			review: review{object: setWithConditions(`{"type":"Ready","status":"Partly"}`), old: reviewedSet(""), more: ofStatus},
		},
		{
			reason: "a new field may tell two conditions apart", warned: []string{"condition-type"},
			review: review{object: setWithConditions(`{"type":"A","status":"True","zone":"a"},{"type":"A","status":"True"}`), old: reviewedSet(""), more: ofStatus},
		},
		{reason: "a new field may stand for serviceName", review: review{object: setWithoutService(`"serviceRef":{},`)}, warned: service},
		{reason: "one in a container cannot", review: review{object: setWithoutService("", `"image"`, `"novel":1,"image"`)}, denied: service},
		{reason: "nor one in the metadata or the status", review: review{object: setWithoutService("", `"status":{}`, `"status":{"novel":1}`, `"metadata":{`, `"metadata":{"novel":1,`)}, denied: service},
		{reason: "a container may use a claim in a new way", review: review{object: reviewedSet(unusedClaim, `"image"`, `"disks":["data"],"image"`)}, warned: claim},
		{
			reason: "a new field may tell two addresses apart", warned: ready,
			review: review{object: reviewedEndpoints(`{"addresses":[{"ip":"10.0.0.1","network":"b"}],"notReadyAddresses":[{"ip":"10.0.0.1"}]}`)},
		},
		{reason: "one in another subset cannot", review: review{object: reviewedEndpoints(`{"novel":1},{` + bothLists + `}`)}, denied: ready},
		{reason: "a new field may change what resources mean", review: review{object: reviewedSchema(`"by":"Kind","resources":["Pod"]`)}, warned: []string{"resource-name"}},
		{
			reason: "more new fields than the decoder lists", warned: service,
			review: review{object: setWithoutService(`"serviceRef":{},`, `"metadata":{"name"`, `"metadata":{`+manyFields.String()+`"name"`)},
		},
	}
}

// rulesOfResponse returns the rule that ends each cause and each warning.
func rulesOfResponse(response *admissionv1.AdmissionResponse) (denied, warned []string) {
	rule := func(text string) string {
		if strings.HasPrefix(text, "kuberules did not check the object: ") {
			return notChecked
		}
		return strings.TrimSuffix(text[strings.LastIndexByte(text, '(')+1:], ")")
	}
	if response.Result != nil {
		for _, cause := range response.Result.Details.Causes {
			denied = append(denied, rule(cause.Message))
		}
	}
	for _, warning := range response.Warnings {
		warned = append(warned, rule(warning))
	}
	return denied, warned
}

func TestHandlerVerdicts(t *testing.T) {
	for _, test := range reviewCases() {
		t.Run(test.reason, func(t *testing.T) {
			denied, warned := rulesOfResponse(test.review.send(t, append(test.opts, admission.Strict())...))
			if !slices.Equal(denied, test.denied) || !slices.Equal(warned, test.warned) {
				t.Errorf("under Strict: denied %q and warned of %q, want %q and %q", denied, warned, test.denied, test.warned)
			}

			denied, warned = rulesOfResponse(test.review.send(t, test.opts...))
			all := slices.Concat(test.denied, test.warned)
			slices.Sort(all)
			if slices.Sort(warned); denied != nil || !slices.Equal(warned, all) {
				t.Errorf("denied %q and warned of %q, want only warnings of %q", denied, warned, all)
			}
		})
	}
}

// What a real server stored is what it would have sent to a webhook. For those,
// the handler must deny what Create does under Strict, but for unknown values.
func TestHandlerAgreesWithCreateOnStoredObjects(t *testing.T) {
	denials := 0
	for _, c := range recorded.Admissions(t) {
		if c.Op != "create" || !c.Want.Allowed {
			continue
		}
		result, _ := answer(c, asOurs(t, c.Want.Object), nil, admission.Strict())
		lenient, _ := answer(c, asOurs(t, c.Want.Object), nil)
		var want, got []string
		for _, err := range result.Errors[len(lenient.Errors):] {
			if err.Type != "FieldValueNotSupported" {
				want = append(want, err.Field+" "+string(err.Type))
			}
		}
		stored := review{object: string(c.Want.Object)}
		if response := stored.send(t, admission.Strict()); !response.Allowed {
			denials++
			for _, cause := range response.Result.Details.Causes {
				got = append(got, cause.Field+" "+string(cause.Type))
			}
		}
		if diff := cmp.Diff(want[:min(len(want), 20)], got); diff != "" {
			t.Errorf("%s: causes (-Create +Handler):\n%s", c.ID, diff)
		}
		stored.old = stored.object
		if response := stored.send(t, admission.Strict()); !response.Allowed {
			t.Errorf("%s: an update that changes nothing is denied: %s", c.ID, response.Result.Message)
		}
	}
	if denials == 0 {
		t.Error("no recording was denied, so the test shows nothing")
	}
}

func TestHandlerServesRequestsAtOnce(t *testing.T) {
	handler := admission.Handler(admission.Strict(), validation.Silence("no-rules"))
	var group sync.WaitGroup
	for _, test := range reviewCases() {
		body := test.review.String()
		want := callHandler(reviewPost(strings.NewReader(body)), admission.Strict(), validation.Silence("no-rules")).Body.String()
		group.Add(1)
		go func() {
			defer group.Done()
			reply := httptest.NewRecorder()
			handler.ServeHTTP(reply, reviewPost(strings.NewReader(body)))
			if got := reply.Body.String(); got != want {
				t.Errorf("%s: got %s, and alone %s", test.reason, got, want)
			}
		}()
	}
	group.Wait()
}
