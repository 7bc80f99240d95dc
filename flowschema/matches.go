package flowschema

import (
	"errors"
	"slices"
	"strings"
)

// Matches reports whether one of the schema's rules matches the request. It does
// not say that the schema wins: that takes a [Matcher]. A nil schema, or an
// invalid spec, is an error.
func (f *FlowSchema) Matches(request Request) (bool, error) {
	if f == nil {
		return false, errors.New("the FlowSchema is nil")
	}
	if err := f.check(); err != nil {
		return false, err
	}
	return slices.ContainsFunc(f.Spec.Rules, func(r Rule) bool { return r.matches(&request) }), nil
}

// Matches reports whether one of the subjects matches the request, and one of the
// resource or non-resource rules too. An invalid rule is an error.
func (r Rule) Matches(request Request) (bool, error) {
	err := r.check()
	return err == nil && r.matches(&request), err
}

// Matches reports whether the subject covers the request's sender. An invalid
// subject is an error.
//
// Names are case-sensitive, and only a whole "*" is a pattern. As in the cluster,
// the group "*" also matches a sender in no group, and the account "*" matches
// every user name that starts "system:serviceaccount:<namespace>:".
func (s Subject) Matches(request Request) (bool, error) {
	err := s.check()
	return err == nil && s.matches(&request), err
}

// Matches reports whether the request is for a resource that the rule covers. An
// invalid rule is an error.
//
// "pods" does not match "pods/status", and "pods/*" is not a pattern. The
// namespace "*" does not match a request in no namespace: ClusterScope does.
func (r ResourceRule) Matches(request Request) (bool, error) {
	err := r.check()
	return err == nil && request.IsResource && r.mismatch(&request) == "", err
}

// Matches reports whether the request is for a path that the rule covers. An
// invalid rule is an error.
//
// The cluster departs from the API reference here: every URL is a prefix of whole
// segments. "/healthz" matches itself and all below it; "/healthz/" and
// "/healthz/*" match what is below it. Neither "post" nor "put" may be listed, so
// only the verb "*" matches those methods.
func (r NonResourceRule) Matches(request Request) (bool, error) {
	err := r.check()
	return err == nil && !request.IsResource && r.mismatch(&request) == "", err
}

func (r *Rule) matches(request *Request) bool {
	return r.matchingSubject(request) >= 0 && r.matchingTarget(request) >= 0
}

func (r *Rule) matchingSubject(request *Request) int {
	return slices.IndexFunc(r.Subjects, func(s Subject) bool { return s.matches(request) })
}

// matchingTarget returns an index into the list of rules for the request's kind, or -1.
func (r *Rule) matchingTarget(request *Request) int {
	if request.IsResource {
		return slices.IndexFunc(r.ResourceRules, func(r ResourceRule) bool { return r.mismatch(request) == "" })
	}
	return slices.IndexFunc(r.NonResourceRules, func(r NonResourceRule) bool { return r.mismatch(request) == "" })
}

func (s *Subject) matches(request *Request) bool {
	switch s.Kind {
	case KindUser:
		return s.User.Name == Wildcard || s.User.Name == request.User
	case KindGroup:
		return s.Group.Name == Wildcard || slices.Contains(request.Groups, s.Group.Name)
	}
	namespace, name, ok := splitAccount(request.User)
	return ok && namespace == s.ServiceAccount.Namespace && (s.ServiceAccount.Name == Wildcard || s.ServiceAccount.Name == name)
}

// mismatch names the first field that keeps the request out, or none.
func (r *ResourceRule) mismatch(request *Request) string {
	switch {
	case !covers(r.Verbs, request.Verb):
		return "verbs"
	case !covers(r.APIGroups, request.APIGroup):
		return "apiGroups"
	case !covers(r.Resources, request.resourceEntry()):
		return "resources"
	case request.Namespace == "" && !r.ClusterScope:
		return "clusterScope"
	case request.Namespace != "" && !covers(r.Namespaces, request.Namespace):
		return "namespaces"
	}
	return ""
}

func (r *NonResourceRule) mismatch(request *Request) string {
	switch {
	case !covers(r.Verbs, request.Verb):
		return "verbs"
	case !slices.ContainsFunc(r.NonResourceURLs, func(url string) bool { return url == Wildcard || isBelow(request.Path, urlPrefix(url)) }):
		return "nonResourceURLs"
	}
	return ""
}

func covers(list []string, value string) bool {
	return isWildcard(list) || slices.Contains(list, value)
}

func isWildcard(list []string) bool { return len(list) == 1 && list[0] == Wildcard }

// urlPrefix drops the "*" of "/a/*", which matches the same paths as "/a/".
func urlPrefix(url string) string { return strings.TrimSuffix(url, Wildcard) }

// isBelow reports whether path is prefix, or goes on from it at a slash.
func isBelow(path, prefix string) bool {
	return strings.HasPrefix(path, prefix) && endsAtSegment(path, len(prefix))
}

// endsAtSegment reports whether path[:n], which is not empty, cuts no segment in two.
func endsAtSegment(path string, n int) bool {
	return n == len(path) || path[n] == '/' || path[n-1] == '/'
}
