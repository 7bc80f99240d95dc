package rbac

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Role returns the rules of that kind.
func Role() rules.Kind[*rbacv1.Role] {
	return rules.Kind[*rbacv1.Role]{
		Meta: meta.Kind{Name: meta.PathSegment, Namespaced: true}.Always,
	}
}

// ClusterRole returns the rules of that kind.
func ClusterRole() rules.Kind[*rbacv1.ClusterRole] {
	return rules.Kind[*rbacv1.ClusterRole]{
		Meta: meta.Kind{Name: meta.PathSegment}.Always,
	}
}
