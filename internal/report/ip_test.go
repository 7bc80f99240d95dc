package report

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuberules/kuberules/internal/release/feature"
)

// TestAddressesAgreeWithApimachinery counts errors and warnings, with the gate off and on.
func TestAddressesAgreeWithApimachinery(t *testing.T) {
	addresses := []string{
		"", "10.0.0.0", "10.0.0.1", "010.0.0.0", "10.0.0", "0.0.0.0", "::", "fd00::", "FD00::", "fd00::1", "fd00:0::", "0fd00::",
		"fd00::%eth0", "::ffff:10.0.0.0", "::ffff:a00:1", "::10.0.0.0", " 10.0.0.0",
	}
	for _, strict := range []bool{false, true} {
		on := feature.Of(34).With(feature.StrictIPCIDRValidation, strict)
		for _, ip := range addresses {
			c := Collector{Features: on}
			c.IP(nil, ip, nil)
			c.WarnIPSpelling(nil, ip)
			agree(t, &c, ip, len(validation.IsValidIPForLegacyField(nil, ip, strict, nil)), func() []string { return validation.GetWarningsForIP(nil, ip) })

			for _, mask := range []string{"", "/", "/0", "/8", "/08", "/32", "/33", "/64", "/95", "/96", "/104", "/128", "/129"} {
				c, cidr := Collector{Features: on}, ip+mask
				c.CIDR(nil, cidr, nil)
				c.WarnCIDRSpelling(nil, cidr)
				agree(t, &c, cidr, len(validation.IsValidCIDRForLegacyField(nil, cidr, strict, nil)), func() []string { return validation.GetWarningsForCIDR(nil, cidr) })
			}
		}
	}
}

// agree asks for warnings only about a valid value, as apimachinery logs any other.
func agree(t *testing.T, c *Collector, value string, errors int, warnings func() []string) {
	t.Helper()
	if len(c.Errors) != errors || (errors == 0 && len(c.Warnings) != len(warnings())) {
		t.Errorf("%q in %s: the errors %v and the warnings %v", value, c.Features, c.Errors, c.Warnings)
	}
}
