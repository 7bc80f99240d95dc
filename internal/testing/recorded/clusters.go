package recorded

import (
	"iter"
	"strings"
	"testing"

	"github.com/kuberules/kuberules/cluster"
)

// Answers are those of several clusters to one case. Clusters that agree share an entry.
type Answers[Want any] []struct {
	Clusters []string
	Want     Want
}

// All yields each cluster with its answer. A case without any fails the test.
func (answers Answers[Want]) All(tb testing.TB) iter.Seq2[cluster.Config, Want] {
	tb.Helper()
	if len(answers) == 0 {
		tb.Fatal("the case has no answer")
	}
	return func(yield func(cluster.Config, Want) bool) {
		for _, answer := range answers {
			for _, name := range answer.Clusters {
				if !yield(cluster.MustParse(name), answer.Want) {
					return
				}
			}
		}
	}
}

// Builtin is an object that a new API server makes for itself. Only a FlowSchema has its Spec.
type Builtin[Spec any] struct {
	Metadata struct{ Namespace, Name string }
	Spec     Spec
}

// Builtins returns what each cluster holds of a resource, such as "clusterroles".
func Builtins[Spec any](tb testing.TB, resource string) iter.Seq2[cluster.Config, []Builtin[Spec]] {
	tb.Helper()
	type collection struct {
		ID      string
		Answers Answers[[]Builtin[Spec]]
	}
	for _, c := range Cases[collection](tb, "classify/builtin") {
		if strings.HasSuffix(c.ID, "/"+resource) {
			return c.Answers.All(tb)
		}
	}
	tb.Fatalf("%s were not recorded", resource)
	return nil
}
