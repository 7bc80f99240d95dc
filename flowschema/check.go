package flowschema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/names"
)

// The checks in this file keep the algorithms from answering for a spec that no
// cluster would store. They stop at the first fault, and each error begins with
// the field's path below the part that was checked. Package validation is the
// one that finds every fault, and reports it as the server does.

func (f *FlowSchema) check() error {
	spec := &f.Spec
	switch precedence, method := spec.precedence(), spec.DistinguisherMethod; {
	case precedence < MinPrecedence || precedence > MaxPrecedence:
		return fmt.Errorf("spec.matchingPrecedence: %d is outside %d to %d", precedence, MinPrecedence, MaxPrecedence)
	case precedence == MinPrecedence && f.Name != Exempt:
		return fmt.Errorf("spec.matchingPrecedence: only the schema %q may have %d", Exempt, MinPrecedence)
	case !names.IsDNSSubdomain(spec.PriorityLevelConfiguration.Name):
		return fmt.Errorf("spec.priorityLevelConfiguration.name: %q is not a DNS subdomain", spec.PriorityLevelConfiguration.Name)
	case method != nil && method.Type != ByUser && method.Type != ByNamespace:
		return fmt.Errorf("spec.distinguisherMethod.type: %q is neither %s nor %s", method.Type, ByUser, ByNamespace)
	}
	return checkEach("spec.rules", spec.Rules, Rule.check)
}

func (s *Spec) precedence() int32 { return cmp.Or(s.MatchingPrecedence, DefaultPrecedence) }

func (r Rule) check() error {
	if len(r.Subjects) == 0 {
		return errors.New("subjects: needs an entry")
	}
	if len(r.ResourceRules) == 0 && len(r.NonResourceRules) == 0 {
		return errors.New("resourceRules: needs an entry, unless nonResourceRules has one")
	}
	return cmp.Or(
		checkEach("subjects", r.Subjects, Subject.check),
		checkEach("resourceRules", r.ResourceRules, ResourceRule.check),
		checkEach("nonResourceRules", r.NonResourceRules, NonResourceRule.check),
	)
}

func (s Subject) check() error {
	switch account := s.ServiceAccount; {
	case s.Kind != KindUser && s.Kind != KindGroup && s.Kind != KindServiceAccount:
		return fmt.Errorf("kind: %q is not %s, %s or %s", s.Kind, KindUser, KindGroup, KindServiceAccount)
	case (s.Kind == KindUser) != (s.User != nil), (s.Kind == KindGroup) != (s.Group != nil), (s.Kind == KindServiceAccount) != (account != nil):
		return fmt.Errorf("kind: %s needs the member of that name, and no other", s.Kind)
	case s.User != nil && s.User.Name == "":
		return errors.New("user.name: is empty")
	case s.Group != nil && s.Group.Name == "":
		return errors.New("group.name: is empty")
	case account != nil && !names.IsDNSLabel(account.Namespace):
		return fmt.Errorf("serviceAccount.namespace: %q is not a DNS label", account.Namespace)
	case account != nil && account.Name != Wildcard && !names.IsDNSSubdomain(account.Name):
		return fmt.Errorf("serviceAccount.name: %q is neither a DNS subdomain nor %q", account.Name, Wildcard)
	}
	return nil
}

func (r ResourceRule) check() error {
	err := cmp.Or(checkVerbs(r.Verbs), checkList("apiGroups", r.APIGroups), checkList("resources", r.Resources))
	if err != nil || r.ClusterScope && len(r.Namespaces) == 0 {
		return err
	}
	return checkEntries("namespaces", r.Namespaces, names.IsDNSLabel, "a DNS label")
}

func (r NonResourceRule) check() error {
	return cmp.Or(checkVerbs(r.Verbs), checkEntries("nonResourceURLs", r.NonResourceURLs, isURLPattern,
		`a path that starts with "/" and has no space, no "//" and no "*" but in a final "/*"`))
}

func checkVerbs(verbs []string) error {
	return checkEntries("verbs", verbs, isVerb, "get, list, watch, create, update, patch, delete, deletecollection or proxy")
}

func isVerb(verb string) bool {
	switch verb {
	case "get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy":
		return true
	}
	return false
}

func isURLPattern(url string) bool {
	return strings.HasPrefix(url, "/") && !strings.Contains(url, "//") && !strings.ContainsAny(strings.TrimSuffix(url, "/*"), " *")
}

func checkList(field string, list []string) error {
	if len(list) == 0 {
		return fmt.Errorf("%s: needs an entry", field)
	}
	if len(list) > 1 && slices.Contains(list, Wildcard) {
		return fmt.Errorf("%s: %q must be the only entry", field, Wildcard)
	}
	return nil
}

func checkEntries(field string, list []string, valid func(string) bool, want string) error {
	for i, entry := range list {
		if entry != Wildcard && !valid(entry) {
			return fmt.Errorf("%s[%d]: %q is not %s", field, i, entry, want)
		}
	}
	return checkList(field, list)
}

func checkEach[Part any](field string, parts []Part, check func(Part) error) error {
	for i, part := range parts {
		if err := check(part); err != nil {
			return fmt.Errorf("%s[%d].%w", field, i, err)
		}
	}
	return nil
}
