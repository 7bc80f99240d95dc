package kinds

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/value/spelling"
)

// unlisted returns the standing of a type that Kubernetes never had: a misspelling, or a custom resource.
func unlisted(t metav1.TypeMeta, r feature.Release) Standing {
	group := groupOf(t.APIVersion)
	if kind, found := meantKind(t.Kind, group); found {
		return misspelt(t, kind, r)
	}
	switch {
	case t.APIVersion == "":
		return Standing{State: StateNotServed, Field: "apiVersion", Message: "missing: give the group and version of the kind"}
	case slices.ContainsFunc(builtins(), func(b builtin) bool { return groupOf(b.APIVersion) == group }):
		return Standing{State: StateNotServed, Field: "kind", Message: fmt.Sprintf(
			"Kubernetes has no kind %.60q in %.60q: correct it, or give the group of the custom resource", t.Kind, t.APIVersion)}
	}
	return Standing{State: StateCustom}
}

// meantKind returns the built-in kind that a kind in group can only have been meant as.
func meantKind(kind, group string) (meant string, found bool) {
	var nearby, elsewhere []string
	for _, row := range builtins() {
		switch rowGroup := groupOf(row.APIVersion); {
		case resembles(group, rowGroup):
			nearby = append(nearby, row.Kind)
		case !isCustom(group):
			elsewhere = append(elsewhere, row.Kind)
		}
	}
	// Kubernetes' other projects have groups under k8s.io too, so a name that several groups have, such as Event, is no evidence.
	if len(nearby) == 0 && strings.Contains(group, ".") {
		groups := sets.New[string]()
		for _, k := range BuiltIn().All() {
			if !isCustom(group) && strings.EqualFold(k.Kind, kind) {
				meant, groups = k.Kind, groups.Insert(k.Group)
			}
		}
		return meant, len(groups) == 1
	}
	return spelling.Nearest(kind, append(nearby, elsewhere...))
}

// resembles reports whether group is a built-in one, misspelt or cut short.
func resembles(group, builtin string) bool {
	if rest, found := strings.CutPrefix(builtin, group); found && (rest == "" || rest[0] == '.') {
		return true
	}
	const mostSlips = 2
	if max(len(group)-len(builtin), len(builtin)-len(group)) > mostSlips || strings.HasSuffix(group, ".x-k8s.io") {
		return false
	}
	_, near := spelling.Nearest(group, []string{builtin})
	return near
}

// isCustom reports whether group can be anyone's: it has a dot, and lies outside
// the domain of Kubernetes' own groups.
func isCustom(group string) bool {
	return strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
}

// misspelt returns the standing of t, which was meant as the built-in kind.
func misspelt(t metav1.TypeMeta, kind string, r feature.Release) Standing {
	s := Standing{State: StateMisspelt, Use: recommended(kind, groupOf(t.APIVersion), r), Field: "apiVersion"}
	respelt := metav1.TypeMeta{APIVersion: t.APIVersion, Kind: kind}
	if row, found := builtinOf(respelt, r); found && row.releases.Has(r) {
		s.Use = respelt
	}
	switch {
	case kind != t.Kind:
		s.Field, s.Message = "kind", fmt.Sprintf("%.60q is spelled %q", t.Kind, kind)
		if s.Use != respelt && s.Use.Kind != "" {
			s.Message += ", and is in " + s.Use.APIVersion
		}
	case s.Use.Kind == "":
		s.State, s.Message = StateNotServed, fmt.Sprintf("%s has no %s, in %.60q or any other version", r, kind, t.APIVersion)
	case t.APIVersion == "":
		s.Message = "missing: " + kind + " is in " + s.Use.APIVersion
	default:
		s.Message = UnknownVersion(t, s.Use)
		if groupOf(t.APIVersion) == groupOf(s.Use.APIVersion) {
			s.State = StateNotServed
		}
	}
	return s
}

// UnknownVersion returns the message for a kind in the wrong version that names no release.
func UnknownVersion(t, use metav1.TypeMeta) string {
	return fmt.Sprintf("%.60q is not a known version of %s: use %s", t.APIVersion, t.Kind, use.APIVersion)
}
