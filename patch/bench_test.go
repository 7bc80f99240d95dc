package patch_test

import (
	"bytes"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/patch"
)

func BenchmarkApply(b *testing.B) {
	config := recorded.BenchJSON(b, "statefulset")
	created, err := patch.Apply(config, (*appsv1.StatefulSet)(nil), "operator")
	if err != nil {
		b.Fatal(err)
	}
	for _, row := range []struct {
		name   string
		config []byte
		live   *appsv1.StatefulSet
	}{
		{"create", config, nil},
		{"unchanged", config, created.Object},
		{"value", bytes.Replace(config, []byte(`"256Mi"`), []byte(`"512Mi"`), 1), created.Object},
		{"field", bytes.Replace(config, []byte(`"medium": "Memory",`), nil, 1), created.Object},
	} {
		b.Run(row.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := patch.Apply(row.config, row.live, "operator"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
