package flowschema

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/release/feature"
)

const (
	groupAuthenticated   = "system:authenticated"
	groupUnauthenticated = "system:unauthenticated"
	groupServiceAccounts = "system:serviceaccounts"
)

// Builtin is [BuiltinFor] the newest known release.
func Builtin() []FlowSchema { return BuiltinFor(cluster.Config{}) }

// BuiltinFor returns the schemas that the API server of a cluster creates for itself,
// in the order in which it tries them: [Exempt] first, [CatchAll] last. Each has an
// apiVersion, a kind, a name and the server's spec. Every call makes new copies that
// share nothing.
func BuiltinFor(c cluster.Config) []FlowSchema {
	schemas := commonSchemas()
	if features := feature.Set(c); features.On(feature.EndpointsLockFlowSchemas) {
		schemas = append(schemas, endpointsLockSchemas()...)
		slices.SortStableFunc(schemas, func(a, b FlowSchema) int { return cmp.Compare(a.Spec.MatchingPrecedence, b.Spec.MatchingPrecedence) })
	}
	return schemas
}

// BuiltinLevels returns the sorted names of the priority levels that the API server of
// a cluster creates for itself, for [WithPriorityLevels].
func BuiltinLevels(c cluster.Config) []string {
	var levels []string
	for _, schema := range BuiltinFor(c) {
		levels = append(levels, schema.Spec.PriorityLevelConfiguration.Name)
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

const controllerManager = "system:kube-controller-manager"

func commonSchemas() []FlowSchema {
	const scheduler, nodes = "system:kube-scheduler", "system:nodes"
	return []FlowSchema{
		builtin(Exempt, Exempt, MinPrecedence, "", everything(group("system:masters"))),
		builtin("probes", Exempt, 2, "", Rule{
			Subjects:         everyone(),
			NonResourceRules: []NonResourceRule{{Verbs: []string{"get"}, NonResourceURLs: []string{"/healthz", "/readyz", "/livez"}}},
		}),
		builtin("system-leader-election", "leader-election", 100, ByUser, Rule{
			Subjects:      []Subject{user(controllerManager), user(scheduler), systemAccount(Wildcard)},
			ResourceRules: []ResourceRule{leases("get", "create", "update")},
		}),
		builtin("system-node-high", "node-high", 400, ByUser, Rule{
			Subjects: []Subject{group(nodes)},
			ResourceRules: []ResourceRule{
				{Verbs: all(), APIGroups: []string{""}, Resources: []string{"nodes", "nodes/status"}, ClusterScope: true, Namespaces: all()},
				leases(Wildcard),
			},
		}),
		builtin("system-nodes", "system", 500, ByUser, everything(group(nodes))),
		builtin("kube-controller-manager", "workload-high", 800, ByNamespace, everything(user(controllerManager))),
		builtin("kube-scheduler", "workload-high", 800, ByNamespace, everything(user(scheduler))),
		builtin("kube-system-service-accounts", "workload-high", 900, ByNamespace, everything(systemAccount(Wildcard))),
		builtin("service-accounts", "workload-low", 9000, ByUser, everything(group(groupServiceAccounts))),
		builtin("global-default", "global-default", 9900, ByUser, everything(everyone()...)),
		builtin(CatchAll, CatchAll, MaxPrecedence, ByUser, everything(everyone()...)),
	}
}

// endpointsLockSchemas date from when leaders were elected with Endpoints and ConfigMaps.
func endpointsLockSchemas() []FlowSchema {
	locks := func(resources ...string) ResourceRule {
		return ResourceRule{Verbs: []string{"get", "create", "update"}, APIGroups: []string{""}, Resources: resources, Namespaces: all()}
	}
	return []FlowSchema{
		builtin("endpoint-controller", "workload-high", 150, ByUser, Rule{
			Subjects:      []Subject{user(controllerManager), systemAccount("endpoint-controller"), systemAccount("endpointslicemirroring-controller")},
			ResourceRules: []ResourceRule{locks("endpoints")},
		}),
		builtin("workload-leader-election", "leader-election", 200, ByUser, Rule{
			Subjects:      []Subject{systemAccount(Wildcard)},
			ResourceRules: []ResourceRule{locks("endpoints", "configmaps"), leases("get", "create", "update")},
		}),
	}
}

func builtin(name, level string, precedence int32, method DistinguisherType, rule Rule) FlowSchema {
	schema := FlowSchema{
		TypeMeta:   metav1.TypeMeta{APIVersion: V1, Kind: "FlowSchema"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: Spec{
			PriorityLevelConfiguration: PriorityLevelReference{Name: level},
			MatchingPrecedence:         precedence,
			Rules:                      []Rule{rule},
		},
	}
	if method != "" {
		schema.Spec.DistinguisherMethod = &DistinguisherMethod{Type: method}
	}
	return schema
}

func everything(subjects ...Subject) Rule {
	return Rule{
		Subjects:         subjects,
		ResourceRules:    []ResourceRule{{Verbs: all(), APIGroups: all(), Resources: all(), ClusterScope: true, Namespaces: all()}},
		NonResourceRules: []NonResourceRule{{Verbs: all(), NonResourceURLs: all()}},
	}
}

func leases(verbs ...string) ResourceRule {
	return ResourceRule{Verbs: verbs, APIGroups: []string{"coordination.k8s.io"}, Resources: []string{"leases"}, Namespaces: all()}
}

func all() []string { return []string{Wildcard} }

func everyone() []Subject { return []Subject{group(groupUnauthenticated), group(groupAuthenticated)} }

func user(name string) Subject { return Subject{Kind: KindUser, User: &UserSubject{Name: name}} }

func group(name string) Subject { return Subject{Kind: KindGroup, Group: &GroupSubject{Name: name}} }

func systemAccount(name string) Subject {
	return Subject{Kind: KindServiceAccount, ServiceAccount: &ServiceAccountSubject{Namespace: metav1.NamespaceSystem, Name: name}}
}
