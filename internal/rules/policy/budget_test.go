package policy_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const budget = `
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {selector: {matchLabels: {app: web}}}`

func TestBudget(t *testing.T) {
	ruletest.Run(t, budget, []ruletest.Case{
		{Reason: "one bound only", Set: "spec: {minAvailable: 1, maxUnavailable: 1}", Want: []string{"Invalid spec"}},
		{Reason: "no more than all", Set: "spec: {minAvailable: 101%}", Want: []string{"Invalid spec.minAvailable"}},
		{Reason: "none may go", Set: "spec: {maxUnavailable: 0}", Want: []string{"advice/no-eviction spec.maxUnavailable"}},
		{Reason: "no share may go", Set: "spec: {maxUnavailable: 0%}", Want: []string{"advice/no-eviction spec.maxUnavailable"}},
		{Reason: "all must stay", Set: "spec: {minAvailable: 100%}", Want: []string{"advice/no-eviction spec.minAvailable"}},
		{Reason: "a share rounds up to one pod", Set: "spec: {maxUnavailable: 1%}"},
		{Reason: "a count depends on the replicas", Set: "spec: {minAvailable: 100}"},
		{Reason: "text is an error, and no zero", Set: "spec: {maxUnavailable: few}", Want: []string{"Invalid spec.maxUnavailable"}},
		{Reason: "without a selector it holds no pod", Set: "spec: {selector: null, maxUnavailable: 0}"},
	})
}
