package policy_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestSelectorMarker(t *testing.T) {
	const (
		marked = "spec: {selector: {matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: Exists}]}}"
		plain  = "spec: {selector: {matchExpressions: null}}"
	)
	ruletest.Run(t, budget, []ruletest.Case{
		{Reason: "beside other labels it goes", Set: marked, Stored: plain},
		{Reason: "alone it stays", Old: "spec: null", Set: marked, Stored: marked},
		{Reason: "an update drops the old one", Op: request.Update, Old: marked, Stored: plain},
		{Reason: "but not in 1.37", Release: 37, Op: request.Update, Old: marked, Stored: marked},
	})
}
