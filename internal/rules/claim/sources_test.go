package claim_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestSources(t *testing.T) {
	ruletest.Run(t, volumeClaim, []ruletest.Case{
		{
			Reason: "a source is copied to the reference",
			Set:    "spec: {dataSource: {kind: PersistentVolumeClaim, name: a}}",
			Stored: "spec: {dataSourceRef: {name: a}}",
		},
		{
			Reason: "a source of another kind is lost",
			Set:    "spec: {dataSource: {apiGroup: a.io, kind: Backup, name: a}}",
			Want:   []string{"advice/dropped-field spec.dataSource"},
			Stored: "spec: {dataSource: null}",
		},
		{
			Reason: "a closed gate drops the attributes class", Release: 33,
			Set:  "spec: {volumeAttributesClassName: gold}",
			Want: []string{"advice/dropped-field spec.volumeAttributesClassName"},
		},
	})
}
