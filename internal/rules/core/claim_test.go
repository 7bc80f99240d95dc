package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const volumeClaim = `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}`

func TestClaim(t *testing.T) {
	ruletest.Run(t, volumeClaim, []ruletest.Case{
		{Reason: "a new claim waits", Set: "status: {phase: Bound}", Stored: "spec: {volumeMode: Filesystem}, status: {phase: Pending}"},
		{
			Reason: "the empty class provisions nothing",
			Set:    `spec: {storageClassName: ""}`,
			Want:   []string{"advice/empty-storage-class spec.storageClassName"},
		},
		{Reason: "it is right for a named volume", Set: `spec: {storageClassName: "", volumeName: nfs}`},
		{Reason: "and for a selected one", Set: `spec: {storageClassName: "", selector: {matchLabels: {a: b}}}`},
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
