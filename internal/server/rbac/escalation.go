package rbac

import (
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// Escalation keeps users from granting what they do not hold. As on a server, it comes after
// the mutating plugins and before validation.
func Escalation() request.Plugin { return request.Plugin{Mutate: checkEscalation} }

func checkEscalation(r *request.Request) error {
	if r.Op == request.Delete || r.Object.Kind == nil || r.Object.Kind.Group != rbacv1.GroupName || isPrivileged(r.Env.User) || changesOnlyOwnership(r) {
		return nil
	}
	obj := r.Object.Typed
	right := Permission{Verb: "escalate", Group: rbacv1.GroupName, Resource: r.Object.Kind.Resource, Namespace: obj.GetNamespace(), Name: r.Env.NameInURL}
	granted, aggregation := roleParts(obj)
	_, oldAggregation := roleParts(r.Old.Typed)
	if aggregates(aggregation) || aggregates(oldAggregation) {
		// A selector can gather any rule.
		all := []string{"*"}
		granted = []rbacv1.PolicyRule{{Verbs: all, APIGroups: all, Resources: all}, {Verbs: all, NonResourceURLs: all}}
	}
	role, _ := bindingParts(obj)
	found := true
	if role.Name != "" && (role.Kind == kindClusterRole || (role.Kind == kindRole && obj.GetNamespace() != "")) { // validation refuses any other
		right.Verb, right.Resource, right.Name = "bind", resourceOf(role.Kind), role.Name
		granted, found = rulesOf(r.Env.Objects, role, obj.GetNamespace())
	}

	switch {
	case holds(r.Env.Objects, r.Env.User, right):
		traceOf(r.Env.Context).use(r.Env.User, right)
		return nil
	case !found:
		missing := apierrors.NewNotFound(rbacv1.Resource(resourceOf(role.Kind)), role.Name)
		missing.ErrStatus.Details.Kind = resourceOf(kindBinding) // as a server has it, for either kind of binding
		return missing
	}
	return checkHeld(r, granted, right.Verb)
}

func aggregates(rule *rbacv1.AggregationRule) bool {
	return rule != nil && len(rule.ClusterRoleSelectors) > 0
}

// changesOnlyOwnership reports whether an update changes only ownerReferences and finalizers, as the garbage collector does.
func changesOnlyOwnership(r *request.Request) bool {
	if r.Old.Typed == nil {
		return false
	}
	obj, old := r.Object.DeepCopy().Typed, r.Old.Typed
	*meta.Of(obj) = meta.Updated(*meta.Of(obj), meta.Of(old))
	obj.SetOwnerReferences(old.GetOwnerReferences())
	obj.SetFinalizers(old.GetFinalizers())
	obj.SetManagedFields(old.GetManagedFields())
	obj.GetObjectKind().SetGroupVersionKind(old.GetObjectKind().GroupVersionKind())
	return equality.Semantic.DeepEqual(obj, old)
}

// maxChecked bounds the work, as a rule stands for the product of its lists.
const maxChecked = 100_000

// countPermissions returns a float, as the product of four long lists overflows an int.
func countPermissions(rule rbacv1.PolicyRule) float64 {
	size := func(list []string) float64 { return float64(len(list)) }
	return size(rule.Verbs) * (size(rule.NonResourceURLs) + size(rule.APIGroups)*size(rule.Resources)*max(size(rule.ResourceNames), 1))
}

func checkHeld(r *request.Request, granted []rbacv1.PolicyRule, verb string) error {
	user, obj := r.Env.User, r.Object.Typed
	refuse := func(format string, args ...any) error {
		return apierrors.NewForbidden(r.Object.Kind.GroupResource(), obj.GetName(), fmt.Errorf(format, args...))
	}
	held, count := Rules(r.Env.Objects, user, obj.GetNamespace()), 0.0
	var lacked []Permission
	for _, rule := range granted {
		if count += countPermissions(rule); count > maxChecked {
			return refuse("this grants over %d single permissions, which are too many to check: give %q the verb %q", maxChecked, user.Username, verb)
		}
		for _, p := range permissionsOf(rule, obj.GetNamespace()) {
			if slices.ContainsFunc(held, p.allowedBy) {
				traceOf(r.Env.Context).use(user, p)
			} else {
				lacked = append(lacked, p)
			}
		}
	}
	if len(lacked) == 0 {
		return nil
	}
	traceOf(r.Env.Context).lack(user, lacked...)
	const shown = 10
	return refuse("to grant a permission %q needs either it or the verb %q, and may not %s",
		user.Username, verb, strings.Join(lists.Map(lacked[:min(len(lacked), shown)], Permission.String), ", or "))
}
