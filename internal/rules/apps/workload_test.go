package apps_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestWorkloadPods(t *testing.T) {
	ruletest.Run(t, deployment, []ruletest.Case{
		{
			Reason: "the selector must match",
			Set:    "spec: {selector: {matchLabels: {app: db}}}",
			Want:   []string{"Invalid spec.template.metadata.labels"},
		},
		{
			Reason: "a bad selector hides the template",
			Set:    "spec: {selector: {matchLabels: {a b: c}}, template: {spec: {containers: []}}}",
			Want:   []string{"Invalid spec.selector", "Invalid spec.selector.matchLabels[a b]"},
		},
		{
			Reason: "the selector is fixed", Op: request.Update,
			Set:  "spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}}}",
			Want: []string{"Invalid spec.selector"},
			Says: `spec.selector.matchLabels[app]: "web" -> "db"`,
		},
		{Reason: "a name with a dot is no host name", Set: "metadata: {name: web.v1}", Want: []string{"server/not-a-host-name metadata.name"}},
		{
			Reason: "advice holds for any workload",
			Set:    `spec: {template: {spec: {containers: [{name: web, image: " web"}]}}}`,
			Want:   []string{"advice/pod-refused spec.template.spec.containers[0].image"},
		},
		{
			Reason: "collisions never fall", Op: request.UpdateStatus,
			Old:  "status: {collisionCount: 2}",
			Set:  "status: {collisionCount: null}",
			Want: []string{"Invalid status.collisionCount"},
		},
		{
			Reason: "a closed gate drops a count", Op: request.UpdateStatus,
			Set:    "status: {terminatingReplicas: 1}",
			Want:   []string{"advice/dropped-field status.terminatingReplicas"},
			Stored: "status: {terminatingReplicas: null}",
		},
	})
}
