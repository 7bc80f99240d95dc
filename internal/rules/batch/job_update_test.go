package batch_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestJobUpdate(t *testing.T) {
	ruletest.Run(t, indexedJob, []ruletest.Case{
		{
			Reason: "the template is fixed", Op: request.Update,
			Set:  `spec: {template: {spec: {containers: [{name: web, image: "web:2"}]}}}`,
			Want: []string{"Invalid spec.template"},
			Says: `spec.template.spec.containers[0].image: "web:1" -> "web:2"`,
		},
		{
			Reason: "a suspended Job can be placed", Op: request.Update,
			Old: "spec: {suspend: true}",
			Set: "spec: {template: {spec: {nodeSelector: {zone: a}}}}",
		},
		{
			Reason: "and from 1.36 resized", Op: request.Update, Release: 36,
			Old: "spec: {suspend: true}",
			Set: `spec: {template: {spec: {containers: [{name: web, image: "web:1", resources: {limits: {cpu: 1}}}]}}}`,
		},
		{Reason: "completions move with parallelism", Op: request.Update, Set: "spec: {completions: 3, parallelism: 3}"},
		{
			Reason: "and not alone", Op: request.Update,
			Set:  "spec: {completions: 3}",
			Want: []string{"Invalid spec.completions"},
			Says: "spec.completions: 8 -> 3",
		},
	})
}
