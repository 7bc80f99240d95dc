package ruletest

import (
	"testing"

	"github.com/kuberules/kuberules/admission"
)

// DiffCase is a live object and a desired one, each a patch of the base as in [Case].
type DiffCase struct {
	Reason, Live, Desired string
	Want                  admission.Effect
}

// Diff checks the effect of each case.
func Diff(t *testing.T, base string, cases []DiffCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Reason, func(t *testing.T) {
			got, err := admission.Diff(Object(t, base, c.Desired), Object(t, base, c.Live))
			if err != nil || got.Effect != c.Want {
				t.Errorf("got %v and the error %v, want the effect %q", got, err, c.Want)
			}
		})
	}
}
