// Package flowschematest generates FlowSchemas and requests for property tests,
// and helps to compare them.
//
// Both generators draw most names from the same few, so that schemas overlap and
// requests match them, or just miss. What a given seed produces may change.
package flowschematest

import (
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
)

// FlowSchema generates schemas that the API server accepts on create. Each is new,
// has the apiVersion [flowschema.V1] and a kind, has no status, and may lack its
// precedence. None has the name of a built-in schema, but two may have the same
// name: for a set, use [rapid.SliceOfDistinct].
func FlowSchema() *rapid.Generator[*flowschema.FlowSchema] {
	precedence := mostly(rapid.Int32Range(2, flowschema.MaxPrecedence), 0, 500, 1000, 2, 800, 999, 9000, 9900, 9950, flowschema.MaxPrecedence)
	level := mostly(subdomain(), "workload-low", "workload-high", "global-default", "gold", flowschema.Exempt, flowschema.CatchAll)
	metadata, rules := metadata(), rarely(rapid.Just[[]flowschema.Rule](nil), rapid.SliceOfN(rule(), 1, 4))
	return rapid.Custom(func(t *rapid.T) *flowschema.FlowSchema {
		schema := &flowschema.FlowSchema{
			TypeMeta:   metav1.TypeMeta{APIVersion: flowschema.V1, Kind: "FlowSchema"},
			ObjectMeta: metadata.Draw(t, "metadata"),
			Spec: flowschema.Spec{
				PriorityLevelConfiguration: flowschema.PriorityLevelReference{Name: level.Draw(t, "level")},
				MatchingPrecedence:         precedence.Draw(t, "precedence"),
				Rules:                      rules.Draw(t, "rules"),
			},
		}
		if method := oneOf("", flowschema.ByUser, flowschema.ByNamespace).Draw(t, "distinguisher"); method != "" {
			schema.Spec.DistinguisherMethod = &flowschema.DistinguisherMethod{Type: method}
		}
		return schema
	})
}

// CmpOptions makes go-cmp blind to what a trip through JSON or the API server
// changes: nil equals empty for slices and maps, and times are compared to the
// second. Order matters, and a precedence that is left out differs from its default.
func CmpOptions() cmp.Options {
	return cmp.Options{
		cmpopts.EquateEmpty(),
		cmp.Comparer(func(a, b metav1.Time) bool { return a.Unix() == b.Unix() }),
	}
}

func metadata() *rapid.Generator[metav1.ObjectMeta] {
	// No built-in name starts with one of these characters.
	name := rapid.OneOf(oneOf("a", "a-b", "a.b", "a10", "a2", "z"), rapid.StringMatching(`[abt-z0-9]([-.]?[a-z0-9]){0,20}`))
	keys := oneOf("team", "app.kubernetes.io/name", "example.com/Tier_1")
	labels, annotations := rapid.MapOfN(keys, label(), 1, 3), rapid.MapOfN(keys, rapid.StringN(0, 12, -1), 1, 2)
	return rapid.Custom(func(t *rapid.T) metav1.ObjectMeta {
		meta := metav1.ObjectMeta{Name: name.Draw(t, "name")}
		if rapid.Bool().Draw(t, "labelled") {
			meta.Labels = labels.Draw(t, "labels")
		}
		if rapid.Bool().Draw(t, "annotated") {
			meta.Annotations = annotations.Draw(t, "annotations")
		}
		return meta
	})
}

func rule() *rapid.Generator[flowschema.Rule] {
	subjects := shortOrLong(subject())
	resourceRules, nonResourceRules := rapid.SliceOfN(resourceRule(), 1, 3), rapid.SliceOfN(nonResourceRule(), 1, 2)
	return rapid.Custom(func(t *rapid.T) flowschema.Rule {
		rule := flowschema.Rule{Subjects: subjects.Draw(t, "subjects")}
		covers := oneOf("resources", "both", "paths").Draw(t, "covers")
		if covers != "paths" {
			rule.ResourceRules = resourceRules.Draw(t, "resourceRules")
		}
		if covers != "resources" {
			rule.NonResourceRules = nonResourceRules.Draw(t, "nonResourceRules")
		}
		return rule
	})
}

func subject() *rapid.Generator[flowschema.Subject] {
	user, group, namespace, account := user(), group(), namespace(), rapid.OneOf(rapid.Just(flowschema.Wildcard), accountName())
	return rapid.Custom(func(t *rapid.T) flowschema.Subject {
		s := flowschema.Subject{Kind: oneOf(flowschema.KindUser, flowschema.KindGroup, flowschema.KindServiceAccount).Draw(t, "kind")}
		switch s.Kind {
		case flowschema.KindUser:
			s.User = &flowschema.UserSubject{Name: user.Draw(t, "user")}
		case flowschema.KindGroup:
			s.Group = &flowschema.GroupSubject{Name: group.Draw(t, "group")}
		default:
			s.ServiceAccount = &flowschema.ServiceAccountSubject{Namespace: namespace.Draw(t, "namespace"), Name: account.Draw(t, "name")}
		}
		return s
	})
}

func resourceRule() *rapid.Generator[flowschema.ResourceRule] {
	// The server stores these entries, though they look like patterns or match no URL.
	oddResource := oneOf("pods/*", "*/status", "Pods", "", "pods/", "a/b/c")
	verbs, namespaces := list(verb()), list(namespace())
	apiGroups, resources := list(apiGroup()), list(rarely(oddResource, resource()))
	return rapid.Custom(func(t *rapid.T) flowschema.ResourceRule {
		rule := flowschema.ResourceRule{
			Verbs:     verbs.Draw(t, "verbs"),
			APIGroups: apiGroups.Draw(t, "apiGroups"),
			Resources: resources.Draw(t, "resources"),
		}
		scope := oneOf("both", "namespaces", "cluster").Draw(t, "scope")
		rule.ClusterScope = scope != "namespaces"
		if scope != "cluster" {
			rule.Namespaces = namespaces.Draw(t, "namespaces")
		}
		return rule
	})
}

func nonResourceRule() *rapid.Generator[flowschema.NonResourceRule] {
	path := path()
	url := rapid.Custom(func(t *rapid.T) string {
		if rapid.IntRange(0, 9).Draw(t, "root") == 9 {
			return oneOf("/", "/*").Draw(t, "url")
		}
		return path.Draw(t, "path") + oneOf("", "/*", "/").Draw(t, "ending")
	})
	verbs, urls := list(verb()), list(url)
	return rapid.Custom(func(t *rapid.T) flowschema.NonResourceRule {
		return flowschema.NonResourceRule{Verbs: verbs.Draw(t, "verbs"), NonResourceURLs: urls.Draw(t, "nonResourceURLs")}
	})
}

// list generates a lone wildcard, or entries that may repeat.
func list(entry *rapid.Generator[string]) *rapid.Generator[[]string] {
	return rapid.OneOf(rapid.SliceOfN(rapid.Just(flowschema.Wildcard), 1, 1), shortOrLong(entry))
}

func shortOrLong[T any](item *rapid.Generator[T]) *rapid.Generator[[]T] {
	return rarely(rapid.SliceOfN(item, 10, 24), rapid.SliceOfN(item, 1, 3))
}
