package statefulset_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

func TestRevisionOfASetWithoutDefaults(t *testing.T) {
	type story struct {
		ID    string
		Steps []struct {
			Create *statefulset.StatefulSet
			Want   struct{ Status statefulset.Status }
		}
	}
	for _, c := range recorded.Cases[story](t, "controller/rollouts") {
		first := c.Steps[0]
		if got, want := must(first.Create.Revision()), first.Want.Status.UpdateRevision; got != want {
			t.Errorf("%s: got %s, and the controller %s", c.ID, got, want)
		}
	}
}
