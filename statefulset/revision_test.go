package statefulset_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset"
)

func TestRevisionAsRecordedOnEachCluster(t *testing.T) {
	type story struct {
		ID      string
		Steps   []struct{ Create *statefulset.StatefulSet }
		Answers []struct {
			Clusters []string
			Want     []struct{ Status statefulset.Status }
		}
	}
	for _, c := range recorded.Cases[story](t, "controller/stories") {
		for _, answer := range c.Answers {
			for _, name := range answer.Clusters {
				got := must(c.Steps[0].Create.Revision(statefulset.For(recorded.Config(name))))
				if want := answer.Want[0].Status.UpdateRevision; got != want {
					t.Errorf("%s on %s: got %s, and the controller %s", c.ID, name, got, want)
				}
			}
		}
	}
}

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
