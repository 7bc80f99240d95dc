package upstream

import (
	"flag"
	"fmt"
	"regexp"
	goruntime "runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

var (
	rounds = flag.Int("rounds", 15, "how many interleaved rounds BenchmarkRatios takes the median of")
	inCPU  = flag.Bool("cpu-time", false, "measure processor time, for a busy machine; rows with a server then leave out the server's")
	only   = flag.String("only", "", "a pattern for the rows of BenchmarkRatios")
)

// A contest is one job, done by us and by a peer. Each function reports whether it
// got the expected answer. theirs is nil where there is no peer.
type contest struct {
	name         string
	ours, theirs func() bool
}

// BenchmarkRatios prints the table in docs/performance.md. The two sides take turns
// on one processor, so that a busy machine slows both, and each pays for its garbage.
func BenchmarkRatios(b *testing.B) {
	defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(1))
	rows := regexp.MustCompile(*only)

	fmt.Print("\n| Work | kuberules | Peer | Ratio | Allocations | Peer's |\n|---|--:|--:|--:|--:|--:|\n")
	for _, setUp := range contests() {
		for _, c := range setUp(b) {
			if rows.MatchString(c.name) {
				fmt.Println(c.row(b))
			}
		}
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkOurs runs our side alone, for profiles.
func BenchmarkOurs(b *testing.B) {
	for _, setUp := range contests() {
		for _, c := range setUp(b) {
			b.Run(c.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					c.ours()
				}
			})
		}
	}
}

func (c contest) row(b *testing.B) string {
	sides := []func() bool{c.ours, c.theirs}
	if c.theirs == nil {
		sides = sides[:1]
	}
	calls, times, allocations := make([]int, len(sides)), make([][]float64, len(sides)), make([]float64, len(sides))
	for i, side := range sides {
		if !side() {
			b.Fatalf("%s: side %d gives the wrong answer", c.name, i)
		}
		calls[i], allocations[i] = callsPerRound(side), testing.AllocsPerRun(3, func() { side() })
	}
	var ratios []float64
	for round := range *rounds {
		for i, side := range sides {
			goruntime.GC()
			times[i] = append(times[i], timeOf(side, calls[i]))
		}
		ratios = append(ratios, times[len(sides)-1][round]/times[0][round])
	}

	if c.theirs == nil {
		return fmt.Sprintf("| %s | %s | | | %.0f | |", c.name, duration(median(times[0])), allocations[0])
	}
	return fmt.Sprintf("| %s | %s | %s | %.1fx | %.0f | %.0f |",
		c.name, duration(median(times[0])), duration(median(times[1])), median(ratios), allocations[0], allocations[1])
}

// callsPerRound makes a round long enough for the collector to run in it.
func callsPerRound(job func() bool) int {
	const round = 100 * time.Millisecond
	calls := 1
	for timeOf(job, calls)*float64(calls) < float64(round) {
		calls *= 2
	}
	return calls
}

// timeOf returns the nanoseconds that one call takes.
func timeOf(job func() bool, calls int) float64 {
	start := clock()
	for range calls {
		job()
	}
	return float64(clock()-start) / float64(calls)
}

var started = time.Now()

func clock() time.Duration {
	if !*inCPU {
		return time.Since(started)
	}
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // which fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func duration(nanoseconds float64) string {
	switch {
	case nanoseconds < 999.5:
		return fmt.Sprintf("%.3g ns", nanoseconds)
	case nanoseconds < 999.5e3:
		return fmt.Sprintf("%.3g µs", nanoseconds/1e3)
	}
	return fmt.Sprintf("%.3g ms", nanoseconds/1e6)
}
