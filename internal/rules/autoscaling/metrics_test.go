package autoscaling_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestMetrics(t *testing.T) {
	ruletest.Run(t, autoscaler, []ruletest.Case{
		{Reason: "the type names the source", Set: "spec: {metrics: [{type: Pods}]}", Want: []string{"Required spec.metrics[0].pods"}},
		{
			Reason: "one source only",
			Set:    "spec: {metrics: [{type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1}}, resource: {}}]}",
			Want:   []string{"Forbidden spec.metrics[0].resource"},
		},
		{
			Reason: "one target only",
			Set:    "spec: {metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1, averageValue: 1}}}]}",
			Want:   []string{"Forbidden spec.metrics[0].external.target.value"},
		},
	})
}
