package rbac

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// RoleBinding returns the rules of that kind.
func RoleBinding() rules.Kind[*rbacv1.RoleBinding] {
	return rules.Kind[*rbacv1.RoleBinding]{
		Meta: meta.Kind{Name: meta.PathSegment, Namespaced: true}.Always,
		Write: rules.Write[*rbacv1.RoleBinding]{
			Default: func(_ *feature.Set, b *rbacv1.RoleBinding) { defaultBinding(&b.RoleRef, b.Subjects) },
			Validate: func(c *report.Collector, b, old *rbacv1.RoleBinding) {
				roleRef(c, &b.RoleRef, "Role", "ClusterRole")
				subjects(c, b.Subjects, true)
				if old != nil {
					rules.Immutable(c, report.Root("roleRef"), b.RoleRef, old.RoleRef)
				}
			},
		},
	}
}

// ClusterRoleBinding returns the rules of that kind.
func ClusterRoleBinding() rules.Kind[*rbacv1.ClusterRoleBinding] {
	return rules.Kind[*rbacv1.ClusterRoleBinding]{
		Meta: meta.Kind{Name: meta.PathSegment}.Always,
		Write: rules.Write[*rbacv1.ClusterRoleBinding]{
			Default: func(_ *feature.Set, b *rbacv1.ClusterRoleBinding) { defaultBinding(&b.RoleRef, b.Subjects) },
			Validate: func(c *report.Collector, b, old *rbacv1.ClusterRoleBinding) {
				roleRef(c, &b.RoleRef, "ClusterRole")
				subjects(c, b.Subjects, false)
				if old != nil {
					rules.Immutable(c, report.Root("roleRef"), b.RoleRef, old.RoleRef)
				}
			},
		},
	}
}

func defaultBinding(role *rbacv1.RoleRef, subjects []rbacv1.Subject) {
	rules.Fill(&role.APIGroup, rbacv1.GroupName)
	for i, subject := range subjects {
		if subject.Kind == rbacv1.UserKind || subject.Kind == rbacv1.GroupKind {
			rules.Fill(&subjects[i].APIGroup, rbacv1.GroupName)
		}
	}
}

func roleRef(c *report.Collector, role *rbacv1.RoleRef, kinds ...string) {
	p := report.Root("roleRef")
	report.OneOf(c, p.Child("apiGroup"), role.APIGroup, rbacv1.GroupName)
	report.OneOf(c, p.Child("kind"), role.Kind, kinds...)
	c.RequiredPathSegment(p.Child("name"), role.Name, "the name of the role")
}

func subjects(c *report.Collector, list []rbacv1.Subject, namespaced bool) {
	for i := range list {
		subject, p := &list[i], report.Root("subjects").Index(i)
		named := c.Present(p.Child("name"), subject.Name, "the name of a service account, a user or a group")
		report.OneOf(c, p.Child("kind"), subject.Kind, rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind)
		switch subject.Kind {
		case rbacv1.UserKind, rbacv1.GroupKind:
			report.OneOf(c, p.Child("apiGroup"), subject.APIGroup, rbacv1.GroupName)
		case rbacv1.ServiceAccountKind:
			if named {
				c.DNSSubdomain(p.Child("name"), subject.Name)
			}
			report.OneOf(c, p.Child("apiGroup"), subject.APIGroup, "")
			if !namespaced {
				c.Present(p.Child("namespace"), subject.Namespace, "the namespace of the service account")
			}
		}
	}
}
