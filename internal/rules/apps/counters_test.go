package apps_test

import (
	"fmt"
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestCounters(t *testing.T) {
	const generation = "metadata: {annotations: {deprecated.daemonset.template.generation: '%d'}}"
	ruletest.Run(t, daemonSet, []ruletest.Case{
		{Reason: "templates count from 1", Stored: fmt.Sprintf(generation, 1)},
		{Reason: "a client cannot change the count", Op: request.Update, Old: fmt.Sprintf(generation, 3), Set: fmt.Sprintf(generation, 9), Stored: fmt.Sprintf(generation, 3)},
		{
			Reason: "a new template counts", Op: request.Update,
			Old: fmt.Sprintf(generation, 3), Set: "spec: {template: {metadata: {labels: {a: b}}}}", Stored: fmt.Sprintf(generation, 4),
		},
	})
	ruletest.Run(t, deployment, []ruletest.Case{{
		Reason: "the fault is in the annotation",
		Set:    "metadata: {annotations: {deprecated.deployment.rollback.to: '-1'}}",
		Want:   []string{"Invalid metadata.annotations[deprecated.deployment.rollback.to]"},
	}})
}
