package networking_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestIngressPaths(t *testing.T) {
	ruletest.Run(t, ingress, []ruletest.Case{
		{
			Reason: "a missing type hides other faults",
			Set:    `spec: {rules: [{http: {paths: [{path: a}]}}]}`,
			Want:   []string{"Required spec.rules[0].http.paths[0].pathType"},
		},
		{
			Reason: "a prefix is in normal form",
			Set:    `spec: {rules: [{http: {paths: [{path: /a//b, pathType: Prefix, backend: {resource: {kind: A, name: a}}}]}}]}`,
			Want:   []string{"Invalid spec.rules[0].http.paths[0].path"}, Says: `without "//"`,
		},
		{
			Reason: "a missing port is blamed where it belongs",
			Set:    `spec: {defaultBackend: {service: {name: web}}}`,
			Want:   []string{"Required spec.defaultBackend.service.port"},
		},
	})
}
