package policy_test

import (
	"strings"
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestConditions(t *testing.T) {
	const good = `{type: Allowed, status: "True", reason: Enough, lastTransitionTime: "2025-01-01T00:00:00Z"}`
	list := func(conditions ...string) string {
		return "status: {conditions: [" + strings.Join(conditions, ",") + "]}"
	}
	ruletest.Run(t, budget, []ruletest.Case{
		{Reason: "a whole condition", Op: request.UpdateStatus, Set: list(good)},
		{Reason: "a type occurs once", Op: request.UpdateStatus, Release: 37, Set: list(good, good), Want: []string{"Duplicate status.conditions[1].type"}},
		{Reason: "a reason is one word", Op: request.UpdateStatus, Set: list(strings.Replace(good, "Enough", "Not enough", 1)), Want: []string{"Invalid status.conditions[0].reason"}},
	})
}
