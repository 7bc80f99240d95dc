package statefulset_test

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/kuberules/kuberules/statefulset"
)

var now = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// web returns a set that rolls from the revision "old" to "new", with the given
// fields of its spec in YAML's flow style.
func web(tb testing.TB, spec string) *statefulset.StatefulSet {
	tb.Helper()
	set := &statefulset.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Spec:       statefulset.Spec{Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}},
		Status:     statefulset.Status{CurrentRevision: "old", UpdateRevision: "new"},
	}
	if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &set.Spec); err != nil {
		tb.Fatal(err)
	}
	return set
}

// podsOf reads pods such as "web-0:old web-1:new:unready". Without a third part
// a pod is available.
func podsOf(text string) (pods []statefulset.Pod) {
	for word := range strings.FieldsSeq(text) {
		parts := strings.Split(word+":", ":")
		pods = append(pods, podIn(parts[0], parts[1], parts[2]))
	}
	return pods
}

func podIn(name, revision, state string) statefulset.Pod {
	pod := statefulset.Pod{Name: name, Revision: revision, Phase: corev1.PodRunning, Ready: true, ReadySince: now.AddDate(-100, 0, 0)}
	switch state {
	case "":
	case "young":
		pod.ReadySince = now
	case "unready":
		pod.Ready = false
	case "terminating":
		pod.Terminating = true
	default:
		pod.Phase, pod.Ready = corev1.PodPhase(state), false
	}
	return pod
}

// summary writes a step as "+web-0:new -web-1", "settled" or "wait web-0".
func summary(step statefulset.Step) string {
	var words []string
	for _, action := range step.Actions {
		if action.Op == statefulset.OpCreate {
			words = append(words, fmt.Sprintf("+%s:%s", action.Pod, action.Revision))
		} else {
			words = append(words, "-"+action.Pod)
		}
	}
	if step.Settled {
		words = append(words, "settled")
	}
	if step.Wait.Reason != "" {
		words = append(words, "wait "+step.Wait.Pod)
	}
	return strings.Join(words, " ")
}

func indexOf(pods []statefulset.Pod, name string) int {
	return slices.IndexFunc(pods, func(pod statefulset.Pod) bool { return pod.Name == name })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func first[T any](values iter.Seq[T]) (value T) {
	for value = range values {
		break
	}
	return value
}
