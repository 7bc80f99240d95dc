package autoscaling_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const autoscaler = `
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}`

func TestAutoscaler(t *testing.T) {
	ruletest.Run(t, autoscaler, []ruletest.Case{
		{
			Reason: "the CPU by default",
			Stored: "spec: {minReplicas: 1, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]}",
		},
		{Reason: "the range is not empty", Set: "spec: {minReplicas: 6}", Want: []string{"Invalid spec.maxReplicas"}, Says: "minReplicas, 6"},
		{
			Reason: "zero takes a gate",
			Set:    "spec: {minReplicas: 0}",
			Want:   []string{"Invalid spec.minReplicas", "Forbidden spec.metrics"},
			Says:   "HPAScaleToZero",
		},
		{
			Reason: "the target has a group",
			Set:    "spec: {scaleTargetRef: {apiVersion: null}}",
			Want:   []string{"Invalid spec.scaleTargetRef.apiVersion"},
		},
		{Reason: "unless it never had one", Op: request.Update, Old: "spec: {scaleTargetRef: {apiVersion: null}}", Set: "spec: {maxReplicas: 6}"},
		{Reason: "generations came late", Release: 37, Stored: "metadata: {generation: 1}"},
	})
}
