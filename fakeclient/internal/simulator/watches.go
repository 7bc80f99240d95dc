package simulator

import (
	"fmt"
	"runtime"

	"k8s.io/apimachinery/pkg/watch"
)

// mindWatches runs a write. A fake's watch holds few events and panics at one more, and
// the controllers write faster than any test expects.
func (e *Engine) mindWatches(write func() (Object, error)) (_ Object, err error) {
	if len(e.log)%10 == 9 {
		runtime.Gosched() // an informer gets its turn, even on one processor
	}
	defer func() {
		switch cause := recover(); {
		case cause == nil:
		case fmt.Sprint(cause) == "channel full":
			err = fmt.Errorf("a watch of the fake has no room for this write: read it between steps, stop it, or raise watch.DefaultChanSize from %d before it starts", watch.DefaultChanSize)
		default:
			panic(cause) // it is from the test's own interceptor
		}
	}()
	return write()
}
