package flowschema_test

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/flowschema/flowschematest"
)

// Short ways to write schemas and requests. A list is a string split at commas.

type schemas = []flowschema.FlowSchema

func schema(name string, precedence int32, rules ...flowschema.Rule) flowschema.FlowSchema {
	return flowschema.FlowSchema{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: flowschema.Spec{
			PriorityLevelConfiguration: flowschema.PriorityLevelReference{Name: "gold"},
			MatchingPrecedence:         precedence,
			Rules:                      rules,
		},
	}
}

func user(name string) flowschema.Subject {
	return flowschema.Subject{Kind: flowschema.KindUser, User: &flowschema.UserSubject{Name: name}}
}

func group(name string) flowschema.Subject {
	return flowschema.Subject{Kind: flowschema.KindGroup, Group: &flowschema.GroupSubject{Name: name}}
}

func account(namespace, name string) flowschema.Subject {
	return flowschema.Subject{Kind: flowschema.KindServiceAccount, ServiceAccount: &flowschema.ServiceAccountSubject{Namespace: namespace, Name: name}}
}

// onResources covers every API group. An empty entry of namespaces is the cluster scope.
func onResources(subject flowschema.Subject, verbs, resources, namespaces string) flowschema.Rule {
	rule := flowschema.ResourceRule{Verbs: strings.Split(verbs, ","), APIGroups: []string{"*"}, Resources: strings.Split(resources, ",")}
	for _, namespace := range strings.Split(namespaces, ",") {
		if namespace == "" {
			rule.ClusterScope = true
		} else {
			rule.Namespaces = append(rule.Namespaces, namespace)
		}
	}
	return flowschema.Rule{Subjects: []flowschema.Subject{subject}, ResourceRules: []flowschema.ResourceRule{rule}}
}

func onPaths(subject flowschema.Subject, verbs, urls string) flowschema.Rule {
	return flowschema.Rule{
		Subjects:         []flowschema.Subject{subject},
		NonResourceRules: []flowschema.NonResourceRule{{Verbs: strings.Split(verbs, ","), NonResourceURLs: strings.Split(urls, ",")}},
	}
}

func numbered(prefix string, n int) string {
	entries := make([]string, n)
	for i := range entries {
		entries[i] = fmt.Sprint(prefix, i)
	}
	return strings.Join(entries, ",")
}

// request reads a line such as "GET /healthz".
func request(line, user string, groups ...string) flowschema.Request {
	method, url, _ := strings.Cut(line, " ")
	r, err := flowschema.ParseRequest(method, url)
	if err != nil {
		panic(err)
	}
	r.User, r.Groups = user, groups
	return r
}

func newMatcher(t rapid.TB, set schemas, opts ...flowschema.Option) *flowschema.Matcher {
	t.Helper()
	m, err := flowschema.NewMatcher(set, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// drawSet draws up to size schemas, and now and then adds the built-in ones.
func drawSet(t *rapid.T, size int) schemas {
	var set schemas
	generator := flowschematest.FlowSchema()
	for i := range size - rapid.IntRange(0, size).Draw(t, "fewer") {
		set = append(set, *generator.Draw(t, "schema"))
		set[i].Name += fmt.Sprint("-", i)
	}
	if rapid.IntRange(0, 2).Draw(t, "builtin") == 2 {
		set = append(set, flowschema.Builtin()...)
	}
	return set
}
