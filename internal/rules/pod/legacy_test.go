package pod_test

import (
	"strings"
	"testing"

	"github.com/kuberules/kuberules/internal/rules/pod"
)

func TestWhatAnUpdateMayKeep(t *testing.T) {
	const (
		oddPages    = `{limits: {cpu: 1, hugepages-2Mi: 3Mi}}`
		comparison  = `tolerations: [{key: k, operator: Gt, value: "1"}]`
		userNetwork = `hostUsers: false, hostNetwork: true`
	)
	for _, test := range []struct {
		reason, cluster, old, spec, want string
		broken                           bool
	}{
		{"a legacy fault, anywhere", "1.34", `containers: [{resources: ` + oddPages + `}]`, `resources: ` + oddPages, "", false},
		{"the pod's own pages set no precedent", "1.34", `resources: ` + oddPages, `resources: ` + oddPages, "resources.limits[hugepages-2Mi] Invalid", true},
		{"one fault excuses no other", "1.35", userNetwork, comparison, "tolerations[0].operator NotSupported", false},
		{"a value of a closed gate", "1.35", comparison, comparison, "", false},
		{"but not before the gate existed", "1.34", userNetwork, userNetwork, "hostNetwork Forbidden", true},
		{"a field of a closed gate is kept, and checked", "1.34", `hostnameOverride: a`, `hostnameOverride: A`, "hostnameOverride Invalid", false},
		{"an ordinary fault is never kept", "1.34", `hostname: A`, `hostname: A`, "hostname Invalid", true},
	} {
		_, old := read(t, test.cluster, test.old)
		c, template := read(t, test.cluster, test.spec)
		pod.Prepare(c, nil, template, old)
		past := pod.ReviewOld(c, nil, pod.Host{}, old)
		past.Validate(c, nil, pod.Host{}, template)
		if got := strings.Join(errorsIn(c), ", "); got != test.want || past.Broken != test.broken {
			t.Errorf("%s: got %q and broken %t, want %q and %t", test.reason, got, past.Broken, test.want, test.broken)
		}
	}
}
