package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const configMap = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info}}`

func TestConfigMap(t *testing.T) {
	ruletest.Run(t, configMap, []ruletest.Case{
		{Reason: "a key is a file name", Set: `data: {a/b: c}`, Want: []string{"Invalid data[a/b]"}},
		{Reason: "and is in one map", Set: `binaryData: {level: AAEC}`, Want: []string{"Invalid data[level]"}},
		{
			Reason: "an immutable one stays", Op: request.Update, Old: `immutable: true`,
			Set:  `data: {level: debug}`,
			Want: []string{"Forbidden data"}, Says: `data[level]: "info" -> "debug"`,
		},
	})
}

func TestConfigMapDiff(t *testing.T) {
	ruletest.Diff(t, configMap, []ruletest.DiffCase{
		{
			Reason:  "a value can change",
			Desired: `data: {level: debug}`,
			Want:    admission.InPlace,
		},
		{
			Reason:  "unless it is immutable",
			Live:    `immutable: true`,
			Desired: `immutable: true, data: {level: debug}`,
			Want:    admission.NeedsRecreation,
		},
	})
}
