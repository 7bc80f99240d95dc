package autoscaling_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestBehavior(t *testing.T) {
	ruletest.Run(t, autoscaler, []ruletest.Case{
		{
			Reason: "one direction brings the other",
			Set:    "spec: {behavior: {scaleDown: {}}}",
			Stored: "spec: {behavior: {scaleUp: {stabilizationWindowSeconds: 0}, scaleDown: {stabilizationWindowSeconds: null}}}",
		},
		{
			Reason: "an empty list gets no default",
			Set:    "spec: {behavior: {scaleUp: {policies: []}}}",
			Want:   []string{"Required spec.behavior.scaleUp.policies"},
		},
		{
			Reason: "a closed gate drops the tolerance",
			Set:    "spec: {behavior: {scaleUp: {tolerance: 50m}}}",
			Want:   []string{"advice/dropped-field spec.behavior.scaleUp.tolerance"},
		},
		{
			Reason: "an open one checks it", Release: 35,
			Set:  "spec: {behavior: {scaleUp: {tolerance: -1}}}",
			Want: []string{"Invalid spec.behavior.scaleUp.tolerance"},
		},
	})
}
