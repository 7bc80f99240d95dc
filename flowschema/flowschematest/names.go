package flowschematest

import (
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
)

// The names that schemas and requests share. Some are prefixes of others, or
// differ only in case, to catch a comparison that is too loose.

func user() *rapid.Generator[string] {
	return mostly(rapid.StringN(1, 8, -1),
		"alice", "bob", "system:serviceaccount:team-a:builder", flowschema.Wildcard, "Alice", "ali*", "system:anonymous",
		"system:kube-scheduler", "system:serviceaccount:team-a", "system:serviceaccount:team-a:", "system:serviceaccount:team-a:builder:x")
}

func group() *rapid.Generator[string] {
	return mostly(rapid.StringN(1, 8, -1),
		"dev", "ops", "system:authenticated", flowschema.Wildcard, "system:unauthenticated", "system:serviceaccounts",
		"system:serviceaccounts:team-a", "Dev", "system:nodes", "system:masters")
}

func accountName() *rapid.Generator[string] { return mostly(subdomain(), "builder", "default") }

func namespace() *rapid.Generator[string] {
	return mostly(label(), "team-a", "team-b", "team-ab", "kube-system", "default")
}

func verb() *rapid.Generator[string] {
	return oneOf("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy")
}

func apiGroup() *rapid.Generator[string] {
	return mostly(subdomain(), "", "apps", "coordination.k8s.io", "example.com")
}

func resource() *rapid.Generator[string] {
	return mostly(label(), "pods", "pods/status", "leases", "nodes", "nodes/status", "namespaces", "namespaces/finalize",
		"statefulsets/scale", "pods/log", "podsecuritypolicies")
}

// path generates paths that do not end in a slash.
func path() *rapid.Generator[string] {
	return mostly(rapid.StringMatching(`(/[a-c.]{1,2}){1,4}`),
		"/healthz", "/healthz/etcd", "/hea", "/metrics", "/readyz", "/apis", "/api/v1", "/debug", "/debug/pprof")
}

func label() *rapid.Generator[string] { return rapid.StringMatching(`[a-z0-9](-?[a-z0-9]){0,31}`) }

func subdomain() *rapid.Generator[string] {
	return rapid.StringMatching(`[a-z0-9]([-.]?[a-z0-9]){0,40}`)
}

func oneOf[T any](values ...T) *rapid.Generator[T] { return rapid.SampledFrom(values) }

// mostly generates one of the common values, and now and then any other.
func mostly[T any](other *rapid.Generator[T], common ...T) *rapid.Generator[T] {
	return rarely(other, oneOf(common...))
}

func rarely[T any](rare, usual *rapid.Generator[T]) *rapid.Generator[T] {
	return rapid.OneOf(usual, usual, usual, usual, usual, usual, usual, usual, usual, rare)
}
