package endpoints_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/kuberules/kuberules/endpoints"
)

// hugeShapes each stand for up to a billion targets, and have small answers.
func hugeShapes() map[string][]endpoints.Subset {
	whole := product(100_000, 10_000)
	namesakes := endpoints.Subset{Addresses: whole.Addresses, Ports: slices.Clone(whole.Ports)}
	restated, disjoint := []endpoints.Subset{whole}, []endpoints.Subset(nil)
	for i := range whole.Ports {
		namesakes.Ports[i].Name = "same"
		restated = append(restated, endpoints.Subset{Addresses: whole.Addresses[:1], Ports: whole.Ports[i : i+1]})
		disjoint = append(disjoint, endpoints.Subset{Addresses: whole.Addresses[10*i : 10*i+10], Ports: whole.Ports[i : i+1]})
	}
	return map[string][]endpoints.Subset{
		"one subset":          {whole},
		"ports of one name":   {namesakes},
		"every port restated": restated,
		"disjoint subsets":    disjoint,
	}
}

func TestTheProductIsNotMultipliedOut(t *testing.T) {
	for name, in := range hugeShapes() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		packed := endpoints.Pack(in)
		changes, err := endpoints.Diff(in, slices.Concat(in, subsets("192.0.2.1 | p0:1")))
		runtime.ReadMemStats(&after)

		if len(packed) == 0 || len(changes.Added) != 1 || err != nil {
			t.Errorf("%s: %d subsets, %d added, %v", name, len(packed), len(changes.Added), err)
		}
		if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 100<<20 {
			t.Errorf("%s: allocated %d MiB", name, bytes>>20)
		}
	}
}

func BenchmarkHuge(b *testing.B) {
	for name, in := range hugeShapes() {
		b.Run("Pack/"+name, func(b *testing.B) {
			for b.Loop() {
				endpoints.Pack(in)
			}
		})
		b.Run("Equal/"+name, func(b *testing.B) {
			for b.Loop() {
				endpoints.Equal(in, in)
			}
		})
	}
}
