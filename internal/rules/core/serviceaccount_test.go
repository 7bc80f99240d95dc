package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestServiceAccount(t *testing.T) {
	ruletest.Run(t, `{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}`, []ruletest.Case{
		{Reason: "a secret is known by its name alone", Set: `secrets: [{name: a, namespace: b}]`, Stored: `secrets: [{name: a}]`},
		{
			Reason: "an annotation is deprecated",
			Set:    `metadata: {annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}`,
			Want:   []string{"server/deprecated-annotation metadata.annotations[kubernetes.io/enforce-mountable-secrets]"},
		},
		{Reason: "which is said once", Op: request.Update, Old: `metadata: {annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}`},
	})
}
