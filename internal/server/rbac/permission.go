package rbac

import (
	"fmt"
	"path"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/kuberules/kuberules/internal/server"
)

// Permission is one verb on one resource, or on a URL that is none.
type Permission struct {
	Verb string
	// Resource is like "pods" or "pods/status". An empty Name stands for every object, and
	// an empty Namespace for the whole cluster.
	Group, Resource, Name, Namespace string
	URL                              string
}

func permissionFor(r server.Request) Permission {
	if r.Path != "" {
		return Permission{Verb: string(r.Verb), URL: r.Path}
	}
	p := Permission{Verb: string(r.Verb), Group: r.Resource.Group, Resource: path.Join(r.Resource.Resource, r.Subresource), Name: r.Name, Namespace: r.Namespace}
	// A list or a watch of one name needs the right to that name alone. A deletecollection needs it to all.
	if selector, err := fields.ParseSelector(r.ListOptions.FieldSelector); err == nil && p.Name == "" && (r.Verb == server.List || r.Verb == server.Watch) {
		p.Name, _ = selector.RequiresExactMatch("metadata.name")
	}
	return p
}

// permissionsOf returns each single one that a rule gives in a namespace.
func permissionsOf(rule rbacv1.PolicyRule, namespace string) (all []Permission) {
	names := rule.ResourceNames
	if len(names) == 0 {
		names = []string{""}
	}
	for _, verb := range rule.Verbs {
		for _, url := range rule.NonResourceURLs {
			all = append(all, Permission{Verb: verb, URL: url})
		}
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				for _, name := range names {
					all = append(all, Permission{Verb: verb, Group: group, Resource: resource, Name: name, Namespace: namespace})
				}
			}
		}
	}
	return all
}

func (p Permission) allowedBy(rule rbacv1.PolicyRule) bool {
	has := func(list []string, value string) bool {
		return slices.Contains(list, value) || slices.Contains(list, "*")
	}
	if !has(rule.Verbs, p.Verb) {
		return false
	}
	if p.URL != "" {
		return slices.ContainsFunc(rule.NonResourceURLs, func(url string) bool {
			return url == p.URL || strings.HasSuffix(url, "*") && strings.HasPrefix(p.URL, strings.TrimRight(url, "*"))
		})
	}
	_, subresource, isSubresource := strings.Cut(p.Resource, "/")
	return has(rule.APIGroups, p.Group) &&
		(has(rule.Resources, p.Resource) || isSubresource && slices.Contains(rule.Resources, "*/"+subresource)) &&
		(len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, p.Name))
}

// Covers reports whether p, which may have wildcards, includes other.
func (p Permission) Covers(other Permission) bool {
	return (p.Namespace == "" || p.Namespace == other.Namespace) && other.allowedBy(p.Rule())
}

// Rule returns the rule that gives just p.
func (p Permission) Rule() rbacv1.PolicyRule {
	rule := rbacv1.PolicyRule{Verbs: []string{p.Verb}}
	if p.URL != "" {
		rule.NonResourceURLs = []string{p.URL}
		return rule
	}
	rule.APIGroups, rule.Resources = []string{p.Group}, []string{p.Resource}
	if p.Name != "" {
		rule.ResourceNames = []string{p.Name}
	}
	return rule
}

// String returns text such as `list "deployments" of the group "apps" in the namespace "shop"`.
func (p Permission) String() string {
	if p.URL != "" {
		return fmt.Sprintf("%.63s the URL %.253q", p.Verb, p.URL)
	}
	text := fmt.Sprintf("%.63s %.253q", p.Verb, p.Resource)
	if p.Group != "" {
		text += fmt.Sprintf(" of the group %.253q", p.Group)
	}
	if p.Namespace == "" {
		return text + " in the whole cluster"
	}
	return text + fmt.Sprintf(" in the namespace %.63q", p.Namespace)
}
