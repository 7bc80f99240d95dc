package pod_test

import "testing"

func TestAffinity(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"a required node affinity needs a term",
			`affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}`,
			"affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms Required",
		},
		{
			"Gt takes one value",
			`affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: k, operator: Gt}]}]}}}`,
			"affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values Required",
		},
		{
			"a weight is at most 100",
			`affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100}, {weight: 101}]}}`,
			"affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[1].weight Invalid",
		},
		{
			"the server misspells namespaces",
			`affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, namespaces: [A]}]}}`,
			"affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].namespace Invalid",
		},
	})
}
