package flowschema

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	groupAuthenticated   = "system:authenticated"
	groupUnauthenticated = "system:unauthenticated"
	groupServiceAccounts = "system:serviceaccounts"
)

// Builtin returns the 11 schemas that a Kubernetes 1.34 API server creates for
// itself, in the order in which it tries them: [Exempt] first, [CatchAll] last.
// Each has an apiVersion, a kind, a name and the server's spec. Every call makes
// new copies that share nothing.
func Builtin() []FlowSchema {
	const controllerManager, scheduler, nodes = "system:kube-controller-manager", "system:kube-scheduler", "system:nodes"
	return []FlowSchema{
		builtin(Exempt, Exempt, MinPrecedence, "", everything(group("system:masters"))),
		builtin("probes", Exempt, 2, "", Rule{
			Subjects:         everyone(),
			NonResourceRules: []NonResourceRule{{Verbs: []string{"get"}, NonResourceURLs: []string{"/healthz", "/readyz", "/livez"}}},
		}),
		builtin("system-leader-election", "leader-election", 100, ByUser, Rule{
			Subjects:      []Subject{user(controllerManager), user(scheduler), accountsOf(metav1.NamespaceSystem)},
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
		builtin("kube-system-service-accounts", "workload-high", 900, ByNamespace, everything(accountsOf(metav1.NamespaceSystem))),
		builtin("service-accounts", "workload-low", 9000, ByUser, everything(group(groupServiceAccounts))),
		builtin("global-default", "global-default", 9900, ByUser, everything(everyone()...)),
		builtin(CatchAll, CatchAll, MaxPrecedence, ByUser, everything(everyone()...)),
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

func accountsOf(namespace string) Subject {
	return Subject{Kind: KindServiceAccount, ServiceAccount: &ServiceAccountSubject{Namespace: namespace, Name: Wildcard}}
}
