package admission

import (
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
)

// Support is what a cluster, and this package, make of an apiVersion and a kind.
type Support int

const (
	// Custom is a kind that is not Kubernetes' own. Only the cluster knows whether it has it.
	Custom = Support(kinds.StateCustom)
	// Judged is a kind that the release serves, and that [Create] takes.
	Judged = Support(kinds.StateJudged)
	// BuiltIn is a kind that the release serves, and that is not judged here.
	BuiltIn = Support(kinds.StateBuiltIn)
	// Optional is an alpha or beta version that the release serves only under
	// --runtime-config. It is not judged.
	Optional = Support(kinds.StateOptional)
	// NotServed is a version or a kind that the release lacks, in one of Kubernetes' own groups.
	NotServed = Support(kinds.StateNotServed)
	// Misspelt is a near miss of a built-in kind or of its group, or a kind in the wrong group.
	Misspelt = Support(kinds.StateMisspelt)
)

// String returns text such as "not served".
func (s Support) String() string {
	names := [...]string{Custom: "custom", Judged: "judged", BuiltIn: "built in", Optional: "optional", NotServed: "not served", Misspelt: "misspelt"}
	if s < 0 || int(s) >= len(names) {
		return "Support(" + strconv.Itoa(int(s)) + ")"
	}
	return names[s]
}

// Standing is the answer of [StandingOf].
type Standing struct {
	Support Support
	// Use is the type to write instead. It is zero if none is needed, or the release has none.
	Use metav1.TypeMeta
	// Field is "apiVersion" or "kind", and Message says what is wrong with it and what
	// to change. Both are empty for [Judged], [BuiltIn] and [Custom].
	Field, Message string
}

// StandingOf says whether objects of a type are judged, are built in but not judged, or
// are not served. It answers for the release of [For] and the definitions of a crd.Set, and heeds no other option.
func StandingOf(apiVersion, kind string, opts ...Option) Standing {
	set := options.Apply(opts)
	s := set.Kinds.StandingOf(metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}, &set.Features)
	return Standing{Support: Support(s.State), Use: s.Use, Field: s.Field, Message: s.Message}
}
