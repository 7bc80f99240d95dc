package statefulset

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/rules"
)

// Rounding says how a percentage becomes a number of pods. The API reference
// and the controller disagree on it.
type Rounding int

const (
	// RoundUp is what the API reference says: 50% of 5 is 3.
	RoundUp Rounding = iota
	// RoundDown is what the controller does: 50% of 5 is 2, and no result is below 1.
	RoundDown
)

// MaxUnavailable returns how many pods a rolling update may have down at once:
// [DefaultMaxUnavailable] where the set names no number, as under [OnDelete] or
// [Recreate]. A plain number comes back as it is, even above replicas.
func (s *StatefulSet) MaxUnavailable(rounding Rounding) (int32, error) {
	if rounding != RoundUp && rounding != RoundDown {
		return 0, fmt.Errorf("rounding must be RoundUp or RoundDown, not %d", rounding)
	}
	c, err := readSpec(s, anyCluster())
	if err != nil {
		return 0, err
	}
	return int32(c.maxUnavailable.of(c.replicas, rounding)), nil
}

// budget is a valid maxUnavailable.
type budget struct {
	amount  int64
	percent bool
}

func readBudget(value *intstr.IntOrString) budget {
	if value == nil {
		return budget{amount: int64(DefaultMaxUnavailable)}
	}
	if percent, ok := rules.Percent(*value); ok {
		return budget{amount: int64(percent), percent: true}
	}
	return budget{amount: int64(value.IntVal)}
}

func (b budget) of(replicas int64, rounding Rounding) int64 {
	switch {
	case !b.percent:
		return b.amount
	case rounding == RoundDown:
		return max(b.amount*replicas/100, 1)
	default:
		return (b.amount*replicas + 99) / 100
	}
}
