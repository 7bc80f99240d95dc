package apps_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestSelectorAdvice(t *testing.T) {
	ruletest.Run(t, deployment, []ruletest.Case{
		{
			Reason: "a selector outlives the chart",
			Set:    "spec: {selector: {matchLabels: {chart: web-1.2}}, template: {metadata: {labels: {chart: web-1.2}}}}",
			Want:   []string{"advice/release-label spec.selector.matchLabels[chart]"},
		},
		{
			Reason: "the controller sets the hash",
			Set:    "spec: {selector: {matchLabels: {pod-template-hash: a}}, template: {metadata: {labels: {pod-template-hash: a}}}}",
			Want:   []string{"advice/overwritten-label spec.selector.matchLabels[pod-template-hash]"},
		},
	})
}
