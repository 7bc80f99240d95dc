package patch_test

import (
	"bytes"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/patch"
)

type nextApply struct {
	name string
	body []byte
}

// nextApplies are what an operator may send once it has applied config.
func nextApplies(config []byte) []nextApply {
	return []nextApply{
		{"unchanged", config},
		{"new-value", bytes.Replace(config, []byte(`"256Mi"`), []byte(`"512Mi"`), 1)},
		{"one-field-fewer", bytes.Replace(config, []byte(`"medium": "Memory",`), nil, 1)},
	}
}

func BenchmarkApply(b *testing.B) {
	config := recorded.BenchJSON(b, "statefulset")
	created, err := patch.Apply(config, (*appsv1.StatefulSet)(nil), "operator")
	if err != nil {
		b.Fatal(err)
	}
	for _, next := range nextApplies(config) {
		b.Run(next.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := patch.Apply(next.body, created.Object, "operator"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkApplyAgainstDryRun takes turns with a server, on one connection. It gives the
// ratio of the mean times, and that of the best, which a busy machine disturbs less.
func BenchmarkApplyAgainstDryRun(b *testing.B) {
	server, config := controlplane.ForTest(b), recorded.BenchJSON(b, "statefulset")
	live := recorded.Decode[appsv1.StatefulSet](b, config)
	path := "/apis/apps/v1/namespaces/" + live.Namespace + "/statefulsets/" + live.Name + "?fieldManager=operator"
	send := func(path string, body []byte) []byte {
		response, err := server.Patch(path, types.ApplyPatchType, body)
		if err != nil || response.Err() != nil {
			b.Fatal(err, response.Err())
		}
		return response.Body
	}
	if err := server.EnsureNamespace(live.Namespace); err != nil {
		b.Fatal(err)
	}
	live = recorded.Decode[appsv1.StatefulSet](b, send(path, config))
	for _, next := range nextApplies(config) {
		b.Run(next.name, func(b *testing.B) {
			var ours, theirs stopwatch
			for b.Loop() {
				theirs.time(func() { send(path+"&dryRun=All", next.body) })
				ours.time(func() {
					if _, err := patch.Apply(next.body, live, "operator"); err != nil {
						b.Fatal(err)
					}
				})
			}
			b.ReportMetric(float64(theirs.total)/float64(ours.total), "mean-ratio")
			b.ReportMetric(float64(theirs.best)/float64(ours.best), "best-ratio")
			b.ReportMetric(float64(ours.best.Microseconds()), "best-µs")
		})
	}
}

type stopwatch struct{ total, best time.Duration }

func (s *stopwatch) time(run func()) {
	start := time.Now()
	run()
	took := time.Since(start)
	if s.total += took; s.best == 0 || took < s.best {
		s.best = took
	}
}
