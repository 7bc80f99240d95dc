package autoscaling_test

import (
	"strings"
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

var autoscalerV1 = strings.Replace(autoscaler, "/v2", "/v1", 1)

func TestAutoscalerV1(t *testing.T) {
	ruletest.Run(t, autoscalerV1, []ruletest.Case{
		{Reason: "the CPU by default", Stored: "spec: {targetCPUUtilizationPercentage: 80}"},
		{
			Reason: "the path is that of v1",
			Set:    "spec: {targetCPUUtilizationPercentage: 0}",
			Want:   []string{"Invalid spec.targetCPUUtilizationPercentage"},
		},
		{
			Reason: "or that of the annotation",
			Set:    `metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods"}]'}}`,
			Want:   []string{"Required metadata.annotations[autoscaling.alpha.kubernetes.io/metrics]"},
			Says:   "spec.metrics[0].pods",
		},
		{
			Reason: "an unreadable one is lost",
			Set:    `metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: "[{"}}`,
			Want:   []string{"advice/dropped-field metadata.annotations[autoscaling.alpha.kubernetes.io/metrics]"},
			Stored: "metadata: {annotations: null}",
		},
		{
			Reason: "so is one that would take hours",
			Set:    `metadata: {annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"scaleUp":{"tolerance":"1e-999999999"}}'}}`,
			Want:   []string{"advice/dropped-field metadata.annotations[autoscaling.alpha.kubernetes.io/behavior]"},
		},
	})
}
