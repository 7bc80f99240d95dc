package claim_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const volumeClaim = `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}`

func TestSpec(t *testing.T) {
	ruletest.Run(t, volumeClaim, []ruletest.Case{
		{
			Reason: "the empty class provisions nothing",
			Set:    `spec: {storageClassName: ""}`,
			Want:   []string{"advice/empty-storage-class spec.storageClassName"},
		},
		{Reason: "it is right for a named volume", Set: `spec: {storageClassName: "", volumeName: nfs}`},
		{Reason: "and for a selected one", Set: `spec: {storageClassName: "", selector: {matchLabels: {a: b}}}`},
		{Reason: "the size is at its path in the object", Set: "spec: {resources: null}", Want: []string{"Required spec.resources.requests[storage]"}},
		{Reason: "ReadWriteOncePod stands alone", Set: "spec: {accessModes: [ReadWriteOncePod, ReadOnlyMany]}", Want: []string{"Forbidden spec.accessModes"}},
	})
}
