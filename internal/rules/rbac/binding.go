package rbac

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// RoleBinding returns the rules of that kind.
func RoleBinding() rules.Kind[*rbacv1.RoleBinding] {
	return rules.Kind[*rbacv1.RoleBinding]{
		Meta: meta.Kind{Name: meta.PathSegment, Namespaced: true}.Always,
	}
}

// ClusterRoleBinding returns the rules of that kind.
func ClusterRoleBinding() rules.Kind[*rbacv1.ClusterRoleBinding] {
	return rules.Kind[*rbacv1.ClusterRoleBinding]{
		Meta: meta.Kind{Name: meta.PathSegment}.Always,
	}
}
