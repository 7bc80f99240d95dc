package rules_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
)

func TestPortions(t *testing.T) {
	type verdict struct{ portion, ofAll, none bool }
	for _, test := range []struct {
		reason string
		value  intstr.IntOrString
		want   verdict
	}{
		{"a number has no upper bound", intstr.FromInt32(500), verdict{true, true, false}},
		{"nor may it be negative", intstr.FromInt32(-1), verdict{}},
		{"zeros may lead", intstr.FromString("000%"), verdict{true, true, true}},
		{"more than all", intstr.FromString("101%"), verdict{portion: true}},
		{"an overflow is more than all", intstr.FromString("99999999999999999999%"), verdict{portion: true}},
		{"a quoted number counts, and is refused", intstr.FromString("1"), verdict{}},
		{"other text is refused, and counts as none", intstr.FromString("+5%"), verdict{none: true}},
	} {
		var portion, ofAll report.Collector
		rules.IntOrPercent(&portion, nil, test.value)
		rules.IntOrPercentUpTo100(&ofAll, nil, test.value)
		if got := (verdict{portion.Errors == nil, ofAll.Errors == nil, rules.IsZeroPods(test.value)}); got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.reason, got, test.want)
		}
	}
}
