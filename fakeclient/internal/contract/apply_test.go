package contract

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	applyappsv1 "k8s.io/client-go/applyconfigurations/apps/v1"
)

// config returns the whole of web as YAML, with more for its spec and its container.
func config(spec, container string) []byte {
	return fmt.Appendf(nil, `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  %s
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        image: app:1
        %s
`, spec, container)
}

func (c clients) apply(t *testing.T, manager string, config []byte) (*appsv1.StatefulSet, error) {
	return c.sets.Patch(t.Context(), "web", types.ApplyPatchType, config, metav1.PatchOptions{FieldManager: manager})
}

func TestApplyCreates(t *testing.T) {
	forEachClient(t, func(t *testing.T, c clients) {
		_, err := c.apply(t, "operator", config("replicas: -1", ""))
		requireRefusal(t, err, metav1.StatusReasonInvalid, "spec.replicas")
		c.requireNoWeb(t)

		got := must(c.apply(t, "operator", config("", "")))(t)
		requireSummary(t, got, summary{Generation: 1, Replicas: 1, Containers: app})
		c.requireStored(t, got)

		must(c.apply(t, "operator", config("", "")))(t)
		c.requireStored(t, got) // not even a new resourceVersion
	})
}

func TestApplyJudgesTheObjectWithoutWhatWasLeftOut(t *testing.T) {
	forEachClient(t, func(t *testing.T, c clients) {
		must(c.apply(t, "operator", config("serviceName: web", "livenessProbe: {tcpSocket: {port: 80}}")))(t)

		// A mere merge would leave two handlers, and be refused.
		got := must(c.apply(t, "operator", config("serviceName: web", "livenessProbe: {exec: {command: [ok]}}")))(t)
		if probe := got.Spec.Template.Spec.Containers[0].LivenessProbe; probe.TCPSocket != nil || probe.PeriodSeconds != 10 {
			t.Errorf("the probe is %+v, want a defaulted one without tcpSocket", probe)
		}

		// A mere merge would keep the immutable serviceName, and be accepted.
		_, err := c.apply(t, "operator", config("", ""))
		requireRefusal(t, err, metav1.StatusReasonInvalid, "spec")
		c.requireStored(t, got)
	})
}

func TestApplyTracksOwners(t *testing.T) {
	forEachClient(t, func(t *testing.T, c clients) {
		if c.dropsOptions {
			t.Skip("this fake drops the options of a request")
		}
		_, err := c.apply(t, "", config("", ""))
		requireRefusal(t, err, metav1.StatusReasonInvalid, "fieldManager")

		must(c.apply(t, "operator", config("minReadySeconds: 1", "")))(t)
		got := must(c.apply(t, "scaler", []byte("{"+header+`,"spec":{"replicas":3}}`)))(t) // nobody owns a default
		_, err = c.apply(t, "operator", config("replicas: 2", ""))
		requireRefusal(t, err, metav1.StatusReasonConflict, ".spec.replicas")
		c.requireStored(t, got)

		got.Spec.MinReadySeconds = 2
		must(c.sets.Update(t.Context(), got, metav1.UpdateOptions{FieldManager: "editor"}))(t)
		_, err = c.apply(t, "operator", config("minReadySeconds: 1", ""))
		requireRefusal(t, err, metav1.StatusReasonConflict, ".spec.minReadySeconds")

		got = must(c.apply(t, "scaler", []byte("{"+header+`,"spec":{"replicas":4}}`)))(t)
		requireSummary(t, got, summary{Generation: 4, Replicas: 4, Containers: app})
		if c.hidesOwners {
			return
		}
		owned := must(applyappsv1.ExtractStatefulSet(got, "scaler"))(t).Spec
		if owned == nil || owned.Replicas == nil || owned.Template != nil {
			t.Errorf("the scaler owns %+v, want only the replicas", owned)
		}
	})
}

func TestOwnersGoWithTheirObject(t *testing.T) {
	forEachClient(t, func(t *testing.T, c clients) {
		must(c.apply(t, "first", config("replicas: 2", "")))(t)
		if err := c.sets.Delete(t.Context(), "web", metav1.DeleteOptions{}); err != nil {
			t.Fatal(err)
		}
		must(c.apply(t, "second", config("replicas: 3", "")))(t)
		requireSummary(t, must(c.apply(t, "second", config("", "")))(t), summary{Generation: 2, Replicas: 1, Containers: app})
	})
}
