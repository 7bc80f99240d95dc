package statefulset

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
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
// [DefaultMaxUnavailable] where the set names no number, as under [OnDelete]. A
// plain number comes back as it is, even above replicas.
func (s *StatefulSet) MaxUnavailable(rounding Rounding) (int32, error) {
	if rounding != RoundUp && rounding != RoundDown {
		return 0, fmt.Errorf("rounding must be RoundUp or RoundDown, not %d", rounding)
	}
	c, err := readSpec(s)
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

func readBudget(value intstr.IntOrString) (budget, error) {
	const problem = "spec.updateStrategy.rollingUpdate.maxUnavailable: must be a number above 0 or a percentage from 1% to 100%"
	if value.Type == intstr.Int {
		if value.IntVal < 1 {
			return budget{}, fmt.Errorf("%s, not %d", problem, value.IntVal)
		}
		return budget{amount: int64(value.IntVal)}, nil
	}
	digits, isPercent := strings.CutSuffix(value.StrVal, "%")
	percent, err := strconv.ParseUint(digits, 10, 8)
	if value.Type != intstr.String || !isPercent || err != nil || percent < 1 || percent > 100 {
		return budget{}, fmt.Errorf("%s, not %q", problem, value.StrVal)
	}
	return budget{amount: int64(percent), percent: true}, nil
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
