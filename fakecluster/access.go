package fakecluster

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"github.com/kuberules/kuberules/fakecluster/internal/handler"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/server/rbac"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// Permission is one verb on one resource, as a role grants it.
type Permission struct {
	Verb string
	// Resource is like "pods" or "pods/status". An empty Name stands for every object, and
	// an empty Namespace for the whole cluster.
	Group, Resource, Name, Namespace string
	// URL is set in their place for a path that is no resource.
	URL string
}

// String returns text such as `list "deployments" of the group "apps" in the namespace "shop"`.
func (p Permission) String() string { return rbac.Permission(p).String() }

// UnusedPermissions returns what the bindings that name a user grant, and none of the user's
// requests has needed so far. They are in the order of the bindings and of their rules.
func (c *Cluster) UnusedPermissions(user string) (unused []Permission) {
	used, objects, who := c.access.usedBy(user), c.server.Objects(), handler.User(user)
	namespaces := []string{""}
	for _, namespace := range objects.List(schema.GroupKind{Kind: "Namespace"}, "") {
		namespaces = append(namespaces, namespace.Typed.GetName())
	}
	seen := sets.New[rbac.Permission]()
	for _, namespace := range namespaces {
		for grant := range rbac.Grants(objects, who, namespace) {
			for _, granted := range grant.Permissions() {
				if grant.Personal && !seen.Has(granted) && !slices.ContainsFunc(used, granted.Covers) {
					seen.Insert(granted)
					unused = append(unused, Permission(granted))
				}
			}
		}
	}
	return unused
}

// access notes what each user has needed of RBAC.
type access struct {
	// fail is nil unless a service account's forbidden request fails a test.
	fail func(format string, args ...any)

	mu       sync.Mutex
	used     map[string]sets.Set[rbac.Permission]
	reported sets.Set[string]
}

// maxUsed bounds the names that are kept for one user.
const maxUsed = 10_000

func newAccess() *access {
	return &access{used: map[string]sets.Set[rbac.Permission]{}, reported: sets.New[string]()}
}

// around returns do, which then notes the permissions that each request uses or lacks.
func (a *access) around(do handler.DoFunc) handler.DoFunc {
	return func(ctx context.Context, r server.Request) (server.Response, error) {
		user := r.User.Username
		ctx, trace := rbac.WithTrace(ctx, user)
		response, err := do(ctx, r)
		if len(trace.Used) > 0 {
			a.use(user, trace.Used)
		}
		if len(trace.Lacked) > 0 && apierrors.IsForbidden(err) && strings.HasPrefix(user, serviceaccount.ServiceAccountUsernamePrefix) {
			a.report(user, trace.Lacked)
		}
		return response, err
	}
}

func (a *access) use(user string, used []rbac.Permission) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.used[user] == nil {
		a.used[user] = sets.New[rbac.Permission]()
	}
	for _, p := range used {
		if len(a.used[user]) >= maxUsed {
			p.Name = ""
		}
		a.used[user].Insert(p)
	}
}

func (a *access) usedBy(user string) []rbac.Permission {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.used[user].UnsortedList()
}

// report fails the test, once for each rule that is missing.
func (a *access) report(user string, lacked []rbac.Permission) {
	const shown = 20
	lacked = lacked[:min(len(lacked), shown)]
	role := "its ClusterRole"
	if namespace := lacked[0].Namespace; namespace != "" {
		role += fmt.Sprintf(", or to its Role in the namespace %.63q", namespace)
	}
	text := fmt.Sprintf("%.400q may not %v. Add to %s:\n%s", user, lacked[0], role, strings.Join(lists.Map(lacked, ruleToAdd), "\n"))

	a.mu.Lock()
	defer a.mu.Unlock()
	if a.fail != nil && !a.reported.Has(text) {
		a.reported.Insert(text)
		a.fail("%s", text)
	}
}

// ruleToAdd returns the rule as YAML. It is for every object, as the next one may have another name.
func ruleToAdd(p rbac.Permission) string {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) // a string always encodes
		return quoted
	}
	if p.URL != "" {
		return fmt.Sprintf("- nonResourceURLs: [%s]\n  verbs: [%s]", quote(p.URL), quote(p.Verb))
	}
	return fmt.Sprintf("- apiGroups: [%s]\n  resources: [%s]\n  verbs: [%s]", quote(p.Group), quote(p.Resource), quote(p.Verb))
}
