package changes_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/quantity"
)

// Plain equality is the twin: however elements are paired, no change may hide.
func TestFindsAChangeIfAndOnlyIfThereIsOne(t *testing.T) {
	word := rapid.SampledFrom([]string{"", "a", "b", "c"})
	container := rapid.Custom(func(t *rapid.T) corev1.Container {
		variable := rapid.Custom(func(t *rapid.T) corev1.EnvVar {
			return corev1.EnvVar{Name: word.Draw(t, "name"), Value: word.Draw(t, "value")}
		})
		return corev1.Container{Args: rapid.SliceOfN(word, 0, 4).Draw(t, "args"), Env: rapid.SliceOfN(variable, 0, 5).Draw(t, "env")}
	})
	rapid.Check(t, func(t *rapid.T) {
		before := container.Draw(t, "before")
		shuffledArgs, shuffledEnv := before, before
		shuffledArgs.Args = rapid.Permutation(before.Args).Draw(t, "args")
		shuffledEnv.Env = rapid.Permutation(before.Env).Draw(t, "env")
		for _, after := range []corev1.Container{before, shuffledArgs, shuffledEnv, container.Draw(t, "after")} {
			var differ changes.Differ
			if changes.Compare(&differ, nil, before, after); (differ.Changes == nil) != quantity.DeepEqual(before, after) {
				t.Fatalf("got %v for %v", differ.Changes, after)
			}
		}
	})
}
