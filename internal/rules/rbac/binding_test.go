package rbac_test

import (
	"testing"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {kind: ClusterRole, name: view}}`

func TestBinding(t *testing.T) {
	ruletest.Run(t, binding, []ruletest.Case{
		{Reason: "an account may be in the same namespace", Set: `subjects: [{kind: ServiceAccount, name: web}]`},
		{
			Reason: "if the binding has one",
			Set:    `kind: ClusterRoleBinding, subjects: [{kind: ServiceAccount, name: web}]`,
			Want:   []string{"Required subjects[0].namespace"},
		},
		{
			Reason: "the role cannot change", Op: request.Update,
			Set:  `roleRef: {name: edit}`,
			Want: []string{"Invalid roleRef"}, Says: `roleRef.name: "view" -> "edit"`,
		},
	})
}

func TestBindingDiff(t *testing.T) {
	ruletest.Diff(t, binding, []ruletest.DiffCase{
		{
			Reason: "the group is a default",
			Live:   `roleRef: {apiGroup: rbac.authorization.k8s.io}`,
			Want:   admission.NoChange,
		},
		{
			Reason:  "another role",
			Desired: `roleRef: {name: edit}`,
			Want:    admission.NeedsRecreation,
		},
	})
}
