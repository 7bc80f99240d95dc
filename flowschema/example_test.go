package flowschema_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/flowschema"
)

func ExampleMatcher_Match() {
	matcher, err := flowschema.NewMatcher(flowschema.Builtin())
	if err != nil {
		log.Fatal(err)
	}
	request, err := flowschema.ParseRequest("GET", "/api/v1/namespaces/shop/pods")
	if err != nil {
		log.Fatal(err)
	}
	request.User, request.Groups = flowschema.ServiceAccountUser("shop", "builder")

	flow, _ := matcher.Match(request)
	fmt.Printf("%+v\n", flow)
	// Output: {Schema:service-accounts PriorityLevel:workload-low Distinguisher:system:serviceaccount:shop:builder}
}

func ExampleMatcher_Explain() {
	developers := func(name string, precedence int32, namespaces ...string) flowschema.FlowSchema {
		return flowschema.FlowSchema{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: flowschema.Spec{
			PriorityLevelConfiguration: flowschema.PriorityLevelReference{Name: "workload-low"},
			MatchingPrecedence:         precedence,
			Rules: []flowschema.Rule{{
				Subjects:      []flowschema.Subject{{Kind: flowschema.KindGroup, Group: &flowschema.GroupSubject{Name: "dev"}}},
				ResourceRules: []flowschema.ResourceRule{{Verbs: []string{"list"}, APIGroups: []string{""}, Resources: []string{"pods"}, Namespaces: namespaces}},
			}},
		}}
	}
	gone := developers("gone", 200, "*")
	gone.Spec.PriorityLevelConfiguration.Name = "deleted"
	matcher, err := flowschema.NewMatcher([]flowschema.FlowSchema{
		gone, developers("bank", 300, "bank"), developers("shop", 500, "shop"), developers("shop-old", 500, "shop"), developers("rest", 0, "*"),
	}, flowschema.WithPriorityLevels("workload-low"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matcher.Explain(flowschema.Request{
		User: "alice", Groups: []string{"dev"}, IsResource: true, Verb: "list", Namespace: "shop", Resource: "pods",
	}))
	// Output:
	// "list" of "pods" (API group "") in namespace "shop" by "alice" in groups ["dev"]
	// goes to schema "shop", priority level "workload-low", distinguisher ""
	//   200  gone      ignored    the priority level "deleted" does not exist
	//   300  bank      unmatched  spec.rules[0].resourceRules[0].namespaces does not cover "shop"
	//   500  shop      won        spec.rules[0].subjects[0] (group "dev") and spec.rules[0].resourceRules[0] match
	//   500  shop-old  lost tie   matches, but "shop" has the same precedence and its name sorts first
	//  1000  rest      outranked  matches, but "shop" comes first with precedence 500
}

// The built-in schemas leave nothing for one that comes this late.
func ExampleAnalyze() {
	late := flowschema.FlowSchema{ObjectMeta: metav1.ObjectMeta{Name: "operator"}, Spec: flowschema.Spec{
		PriorityLevelConfiguration: flowschema.PriorityLevelReference{Name: "workload-low"},
		MatchingPrecedence:         1000,
		Rules: []flowschema.Rule{{
			Subjects: []flowschema.Subject{{
				Kind:           flowschema.KindServiceAccount,
				ServiceAccount: &flowschema.ServiceAccountSubject{Namespace: "kube-system", Name: "operator"},
			}},
			NonResourceRules: []flowschema.NonResourceRule{{Verbs: []string{"get"}, NonResourceURLs: []string{"/metrics"}}},
		}},
	}}
	analysis, err := flowschema.Analyze(append(flowschema.Builtin(), late))
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range analysis.Findings {
		fmt.Println(finding)
	}
	fmt.Println("probes wins:", analysis.Proofs["probes"].Path)
	// Output:
	// operator: spec.matchingPrecedence: never wins: every request that it matches goes to "kube-system-service-accounts" (precedence 900)
	// probes wins: /healthz
}

func ExampleFlowSchema_Matches() {
	schema := flowschema.FlowSchema{Spec: flowschema.Spec{
		PriorityLevelConfiguration: flowschema.PriorityLevelReference{Name: "workload-low"},
		Rules: []flowschema.Rule{{
			Subjects:      []flowschema.Subject{{Kind: flowschema.KindGroup, Group: &flowschema.GroupSubject{Name: "dev"}}},
			ResourceRules: []flowschema.ResourceRule{{Verbs: []string{"list"}, APIGroups: []string{""}, Resources: []string{"pods"}, Namespaces: []string{"shop"}}},
		}},
	}}
	request := flowschema.Request{Groups: []string{"dev"}, IsResource: true, Verb: "list", Namespace: "shop", Resource: "pods"}
	fmt.Println(schema.Matches(request))

	schema.Spec.Rules[0].ResourceRules[0].Namespaces = []string{"shop", "*"}
	fmt.Println(schema.Matches(request))
	// Output:
	// true <nil>
	// false spec.rules[0].resourceRules[0].namespaces[1]: Invalid value: "*": the wildcard stands alone: remove it, or the other entries
}

func ExampleNonResourceRule_Matches() {
	rule := flowschema.NonResourceRule{Verbs: []string{"get"}, NonResourceURLs: []string{"/healthz"}}
	for _, path := range []string{"/healthz", "/healthz/etcd", "/healthzed"} {
		matches, _ := rule.Matches(flowschema.Request{Verb: "get", Path: path})
		fmt.Println(path, matches)
	}
	// Output:
	// /healthz true
	// /healthz/etcd true
	// /healthzed false
}

func ExampleParseRequest() {
	r, err := flowschema.ParseRequest("PUT", "/apis/apps/v1/namespaces/shop/statefulsets/db/scale")
	fmt.Println(r.Verb, r.APIGroup, r.Namespace, r.Resource, r.Name, r.Subresource, err)
	// Output: update apps shop statefulsets db scale <nil>
}

func ExampleParseHTTPRequest() {
	r, err := flowschema.ParseHTTPRequest(httptest.NewRequest(http.MethodGet, "/api/v1/nodes?watch=true", nil))
	fmt.Println(r.Verb, r.Resource, err)
	// Output: watch nodes <nil>
}

func ExampleRequest_Classified() {
	r, _ := flowschema.ParseRequest("GET", "/api/v1/namespaces/shop/pods/web/log")
	fmt.Println(r.Classified())
	// Output: false
}

func ExampleServiceAccountUser() {
	fmt.Println(flowschema.ServiceAccountUser("shop", "builder"))
	// Output: system:serviceaccount:shop:builder [system:serviceaccounts system:serviceaccounts:shop system:authenticated]
}

func ExampleBuiltin() {
	for _, schema := range flowschema.Builtin()[:3] {
		fmt.Println(schema.Spec.MatchingPrecedence, schema.Name)
	}
	// Output:
	// 1 exempt
	// 2 probes
	// 100 system-leader-election
}

func ExampleBuiltinFor() {
	for _, release := range []string{"1.33", "1.34"} {
		fmt.Println(release, len(flowschema.BuiltinFor(cluster.MustParse(release))))
	}
	// Output:
	// 1.33 13
	// 1.34 11
}

func ExampleFromAPI() {
	theirs := &flowcontrolv1.FlowSchema{Spec: flowcontrolv1.FlowSchemaSpec{MatchingPrecedence: 500}}
	ours := flowschema.FromAPI(theirs)
	fmt.Println(ours.Spec.MatchingPrecedence, ours.ToAPIV1beta2().Spec.MatchingPrecedence)
	// Output: 500 500
}

func ExampleAddToScheme() {
	scheme := runtime.NewScheme()
	if err := flowschema.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}
	object, kind, err := serializer.NewCodecFactory(scheme).UniversalDeserializer().Decode(
		[]byte(`{"apiVersion": "flowcontrol.apiserver.k8s.io/v1beta2", "kind": "FlowSchema"}`), nil, nil)
	fmt.Printf("%T %s %v\n", object, kind.Version, err)
	// Output: *flowschema.FlowSchema v1beta2 <nil>
}
