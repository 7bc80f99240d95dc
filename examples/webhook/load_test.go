package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

var load = flag.Duration("load", 0, "how long TestLoad runs; 0 skips it")

// exchange is a review without its uid, and the verdict that it must get.
type exchange struct {
	request string
	allowed bool
}

func exchanges(t *testing.T) []exchange {
	var all []exchange
	for _, name := range []string{"statefulset", "flowschema", "endpoints-100"} {
		object := recorded.BenchJSON(t, name)
		all = append(all, exchange{fmt.Sprintf(`"operation":"UPDATE","object":%s,"oldObject":%[1]s`, object), true})
	}
	noService := `"kind":{"group":"apps","version":"v1","kind":"StatefulSet"},"object":` + set("web", "")
	return append(all,
		exchange{`"operation":"CREATE",` + noService, false},
		exchange{`"operation":"UPDATE",` + noService + `,"oldObject":` + set("web", ""), true},
	)
}

func (e exchange) try(client *http.Client, url string, uid int64) error {
	review := fmt.Sprintf(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"%d",%s}}`, uid, e.request)
	code, body, err := readAll(client.Post(url, "application/json", strings.NewReader(review)))
	if err != nil {
		return err
	}
	if want := fmt.Sprintf(`"uid":"%d","allowed":%t`, uid, e.allowed); !strings.Contains(body, want) || strings.Contains(body, "did not check") {
		return fmt.Errorf("got HTTP %d %s, want %s", code, body, want)
	}
	return nil
}

// TestLoad has 64 clients, each with a TLS connection, ask as fast as they can.
// The heap is that of the clients and the server together.
func TestLoad(t *testing.T) {
	if *load <= 0 {
		t.Skip("give a duration, such as -load=1m")
	}
	const clients, samples, slack = 64, 6, 1 << 20
	example, all := start(t, admission.Handler(admission.Strict())), exchanges(t)

	var (
		requests, failures atomic.Int64
		inFlight           sync.RWMutex
		group              sync.WaitGroup
	)
	ctx, stop := context.WithCancel(t.Context())
	for range clients {
		group.Add(1)
		go func() {
			defer group.Done()
			for client := example.client(); ctx.Err() == nil; {
				inFlight.RLock()
				n := requests.Add(1)
				if err := all[n%int64(len(all))].try(client, example.url("/validate"), n); err != nil && failures.Add(1) == 1 {
					t.Errorf("the first failure: %v", err)
				}
				inFlight.RUnlock()
			}
		}()
	}

	var heaps []uint64
	for i := 1; i <= samples; i++ {
		time.Sleep(*load / samples)
		// With no request under way, the heap shows only what is kept.
		inFlight.Lock()
		heap := liveHeap()
		heaps = append(heaps, heap)
		t.Logf("%v: %d requests, %d errors, heap %.2f MiB, %d goroutines",
			*load*time.Duration(i)/samples, requests.Load(), failures.Load(), float64(heap)/(1<<20), runtime.NumGoroutine())
		inFlight.Unlock()
	}
	stop()
	group.Wait()
	if growth := slices.Max(heaps) - heaps[0]; growth > slack {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}

func liveHeap() uint64 {
	runtime.GC()
	runtime.GC() // a sync.Pool keeps its contents through one
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
