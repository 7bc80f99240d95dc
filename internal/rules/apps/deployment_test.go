package apps_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const deployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:1"}]}`

func TestDeployment(t *testing.T) {
	ruletest.Run(t, deployment, []ruletest.Case{
		{Reason: "defaults", Stored: "spec: {replicas: 1, progressDeadlineSeconds: 600, strategy: {rollingUpdate: {maxSurge: 25%}}}"},
		{
			Reason: "the type is at fault, not the strategy",
			Set:    "spec: {strategy: {type: Canary}}",
			Want:   []string{"NotSupported spec.strategy.type"},
		},
		{
			Reason: "Recreate has no settings",
			Set:    "spec: {strategy: {type: Recreate, rollingUpdate: {}}}",
			Want:   []string{"Forbidden spec.strategy.rollingUpdate"},
		},
		{
			Reason: "a rollout must be able to move",
			Set:    "spec: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}}",
			Want:   []string{"Invalid spec.strategy.rollingUpdate.maxUnavailable"},
		},
		{
			Reason: "the deadline follows readiness",
			Set:    "spec: {minReadySeconds: 600}",
			Want:   []string{"Invalid spec.progressDeadlineSeconds"},
			Says:   "minReadySeconds, 600",
		},
		{
			Reason: "an annotation is a generation", Op: request.Update,
			Old:    "metadata: {generation: 4}",
			Set:    "metadata: {annotations: {a: b}}",
			Stored: "metadata: {generation: 5}",
		},
		{
			Reason: "a status update keeps the labels", Op: request.UpdateStatus,
			Set:    "metadata: {labels: {a: b}}",
			Stored: "metadata: {labels: null}",
		},
	})
}
