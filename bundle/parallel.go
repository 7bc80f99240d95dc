package bundle

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls work for each index below n, on all processors.
func inParallel(n int, work func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
				work(int(i))
			}
		}()
	}
	workers.Wait()
}
