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
			Reason: "the annotation overrides an empty class",
			Set:    `metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}, spec: {storageClassName: ""}`,
			Want:   []string{"server/deprecated-annotation metadata.annotations[volume.beta.kubernetes.io/storage-class]"},
		},
	})
}
