package statefulset_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/statefulset"
)

func withMaxUnavailable(tb testing.TB, replicas int32, value string) *statefulset.StatefulSet {
	return web(tb, fmt.Sprintf("replicas: %d, updateStrategy: {rollingUpdate: {maxUnavailable: %s}}", replicas, value))
}

func TestMaxUnavailable(t *testing.T) {
	tests := []struct {
		reason   string
		replicas int32
		value    string
		up, down int32
	}{
		{"the reference's default", 3, "null", 1, 1},
		{"the reference's number, even above replicas", 3, "5", 5, 5},
		{"the reference's percentage", 25, "10%", 3, 2},
		{"an exact share is not rounded", 100, "7%", 7, 7},
		{"the controller never goes below 1", 3, "10%", 1, 1},
		{"not even without pods", 0, "10%", 0, 1},
		{"the server takes leading zeros", 20, `"0010%"`, 2, 2},
		{"all of the most replicas", math.MaxInt32, "100%", math.MaxInt32, math.MaxInt32},
		{"nearly all of them", math.MaxInt32, "99%", 2126008811, 2126008810},
	}
	for _, test := range tests {
		set := withMaxUnavailable(t, test.replicas, test.value)
		up, down := must(set.MaxUnavailable(statefulset.RoundUp)), must(set.MaxUnavailable(statefulset.RoundDown))
		if up != test.up || down != test.down {
			t.Errorf("%s: got %d up and %d down, want %d and %d", test.reason, up, down, test.up, test.down)
		}
	}
}

func TestMaxUnavailableRefuses(t *testing.T) {
	for _, value := range []string{"0", "-1", `""`, `"1"`, "0%", "101%", "257%", "-1%", "+5%", "1.5%", "1_0%", `"%"`, "5%%", "99999999999999999999%"} {
		if got, err := withMaxUnavailable(t, 3, value).MaxUnavailable(statefulset.RoundUp); err == nil {
			t.Errorf("%s gave %d", value, got)
		}
	}
	if got, err := web(t, "").MaxUnavailable(2); err == nil {
		t.Errorf("an unknown rounding gave %d", got)
	}
}

func TestMaxUnavailableBracketsTheExactShare(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		replicas, percent := rapid.Int32Min(1).Draw(rt, "replicas"), rapid.Int64Range(1, 100).Draw(rt, "percent")
		set := withMaxUnavailable(t, replicas, fmt.Sprint(percent, "%"))
		exact, _ := new(big.Rat).Mul(big.NewRat(percent, 100), big.NewRat(int64(replicas), 1)).Float64()
		up, down := must(set.MaxUnavailable(statefulset.RoundUp)), must(set.MaxUnavailable(statefulset.RoundDown))
		if float64(up) != math.Ceil(exact) || float64(down) != max(math.Floor(exact), 1) {
			rt.Fatalf("%f gave %d up and %d down", exact, up, down)
		}
	})
}
