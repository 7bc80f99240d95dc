package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const namespace = `{apiVersion: v1, kind: Namespace, metadata: {name: team}}`

func TestNamespace(t *testing.T) {
	ruletest.Run(t, namespace, []ruletest.Case{
		{
			Reason: "the server completes it",
			Stored: `metadata: {labels: {kubernetes.io/metadata.name: team}}, spec: {finalizers: [kubernetes]}, status: {phase: Active}`,
		},
		{Reason: "a finalizer needs a domain", Set: `spec: {finalizers: [cleanup]}`, Want: []string{"Invalid spec.finalizers[0]"}},
		{
			Reason: "only a deletion ends it", Op: request.UpdateStatus,
			Set:  `status: {phase: Terminating}`,
			Want: []string{"Invalid status.phase"},
		},
	})
}

func TestNamespaceDiff(t *testing.T) {
	ruletest.Diff(t, namespace, []ruletest.DiffCase{
		{
			Reason: "what the server has set is no change",
			Live:   `metadata: {labels: {kubernetes.io/metadata.name: team}}, spec: {finalizers: [kubernetes]}`,
			Want:   admission.NoChange,
		},
	})
}
