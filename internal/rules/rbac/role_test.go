package rbac_test

import (
	"testing"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const role = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "system:reader"}}`

func TestRole(t *testing.T) {
	ruletest.Run(t, role, []ruletest.Case{
		{
			Reason: "the core group is named too",
			Set:    `rules: [{verbs: [get], resources: [pods]}]`,
			Want:   []string{"Required rules[0].apiGroups"}, Says: `"" is the core group`,
		},
		{
			Reason: "URLs are in no namespace",
			Set:    `rules: [{verbs: [get], nonResourceURLs: [/healthz]}]`,
			Want:   []string{"Invalid rules[0].nonResourceURLs"},
		},
		{Reason: "but in the cluster", Set: `kind: ClusterRole, rules: [{verbs: [get], nonResourceURLs: [/healthz]}]`},
		{
			Reason: "aggregation needs a selector",
			Set:    `kind: ClusterRole, aggregationRule: {}`,
			Want:   []string{"Required aggregationRule.clusterRoleSelectors"},
		},
	})
}

func TestRoleDiff(t *testing.T) {
	ruletest.Diff(t, role, []ruletest.DiffCase{
		{
			Reason:  "gathered rules are no change",
			Live:    `kind: ClusterRole, aggregationRule: {clusterRoleSelectors: [{}]}, rules: [{verbs: [get], nonResourceURLs: [/a]}]`,
			Desired: `kind: ClusterRole, aggregationRule: {clusterRoleSelectors: [{}]}`,
			Want:    admission.NoChange,
		},
		{
			Reason:  "others are",
			Live:    `kind: ClusterRole, rules: [{verbs: [get], nonResourceURLs: [/a]}]`,
			Desired: `kind: ClusterRole`,
			Want:    admission.InPlace,
		},
	})
}
