package bundle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kuberules/kuberules/bundle"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// BenchmarkScale shows that the time for an object does not grow with their number. All
// are in one namespace, and all selectors share a label. In a faulty install every
// selector and reference is a near miss.
func BenchmarkScale(b *testing.B) {
	for _, slip := range []struct{ name, suffix string }{{"sound", ""}, {"faulty", "x"}} {
		for _, objects := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/objects=%d", slip.name, objects), func(b *testing.B) {
				install := manyApps(objects/4, slip.suffix)
				b.ReportAllocs()
				for b.Loop() {
					report := check(b, bundle.Checker{}, text(install))
					if want := len(slip.suffix) * objects * 3 / 4; report.Judged != objects || len(report.Findings) != want {
						b.Fatalf("%d judged, %d findings", report.Judged, len(report.Findings))
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*objects), "ns/object")
			})
		}
	}
}

func manyApps(n int, slip string) string {
	var install strings.Builder
	for i := range n {
		name := fmt.Sprint("app-", i)
		labels := "release: shop, app: " + name
		install.WriteString(core("ConfigMap", name, "data: {a: b}"))
		install.WriteString(workload{name: name, labels: labels, container: "envFrom: [{configMapRef: {name: " + name + slip + "}}]"}.String())
		install.WriteString(service(name, labels+slip, "targetPort: http"))
		install.WriteString(object("policy/v1", "PodDisruptionBudget", name, "spec: {maxUnavailable: 1, selector: {matchLabels: {"+labels+slip+"}}}"))
	}
	return install.String()
}

// BenchmarkCharts reads rendered public charts.
func BenchmarkCharts(b *testing.B) {
	charts := recorded.PublicManifests(b) + "/charts"
	b.ReportAllocs()
	for b.Loop() {
		check(b, bundle.Checker{Cluster: cluster.MustParse("1.37")}, bundle.Files(charts))
	}
}
