package simulator_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// plantPods stands in for the kubelet of a real cluster, and agrees with the simulated one.
// The real controller needs each pod to name a node.
func (w world) plantPods(t *testing.T) {
	if w.sim != nil {
		w.sim.SetReady(func(pod *corev1.Pod) bool { return pod.Name != "unready" })
	}
	const container = `{name: db, image: db, ports: [{name: sql, containerPort: 5432}]}`
	for i, p := range []struct{ name, app, spec, phase string }{
		{"ready", "db", `hostname: first, subdomain: db, containers: [` + container + `]`, "Running"},
		{"unready", "db", `hostname: second, subdomain: other, containers: [` + container + `]`, "Running"},
		{"sidecar", "db", `containers: [{name: a, image: a}], initContainers: [{name: b, image: b, restartPolicy: Always, ports: [{name: sql, containerPort: 6432}]}]`, "Running"},
		{"udp", "db", `containers: [{name: db, image: db, ports: [{name: sql, containerPort: 53, protocol: UDP}]}]`, "Running"},
		{"failed", "db", `containers: [` + container + `]`, "Failed"},
		{"leaving", "db", `containers: [` + container + `]`, "Running"},
		{"stranger", "web", `containers: [` + container + `]`, "Running"},
	} {
		pod := parse[corev1.Pod](fmt.Sprintf(`{metadata: {name: %s, labels: {app: %s}, finalizers: [example.com/hold]}, spec: {nodeName: node, %s}}`, p.name, p.app, p.spec))
		w.create(t, pod)
		ready := map[bool]string{true: "True", false: "False"}[p.name != "unready"]
		check(t, w.Status().Patch(t.Context(), pod, mergePatch(fmt.Sprintf(
			`status: {phase: %s, podIP: 10.0.0.%d, podIPs: [{ip: 10.0.0.%[2]d}], conditions: [{type: Ready, status: %q}]}`, p.phase, i+1, ready))))
	}
	check(t, w.Delete(t.Context(), &corev1.Pod{ObjectMeta: named("leaving")}))
}

// reachable writes the labels of the Endpoints db, and each subset as "ports=pods". An
// address has a question mark if it is not ready, and its last byte and host name.
func reachable(t *testing.T, w world) string {
	var stored corev1.Endpoints
	if err := w.Get(t.Context(), client.ObjectKey{Name: "db"}, &stored); apierrors.IsNotFound(err) {
		return "absent"
	}
	var subsets []string
	for _, subset := range stored.Subsets {
		var ports, pods []string
		for _, port := range subset.Ports {
			ports = append(ports, fmt.Sprintf("%s:%d/%s%s", port.Name, port.Port, port.Protocol, ptr.Deref(port.AppProtocol, "")))
		}
		for mark, addresses := range map[string][]corev1.EndpointAddress{"": subset.Addresses, "?": subset.NotReadyAddresses} {
			for _, a := range addresses {
				pods = append(pods, a.TargetRef.Name+mark+strings.TrimPrefix(a.IP, "10.0.0")+a.Hostname)
			}
		}
		slices.Sort(ports)
		slices.Sort(pods)
		subsets = append(subsets, strings.Join(ports, ",")+"="+strings.Join(pods, ","))
	}
	slices.Sort(subsets)
	var labels []string
	for _, name := range slices.Sorted(maps.Keys(stored.Labels)) {
		labels = append(labels, name[strings.Index(name, "/")+1:])
	}
	return fmt.Sprint(labels, subsets)
}

func TestEndpoints(t *testing.T) {
	const selects = "selector: {app: db}, "
	for _, test := range []struct{ reason, spec, want string }{
		{"the target port is the port", selects + "ports: [{port: 80}]",
			"[managed-by team] [:80/TCP=ready.1first,sidecar.3,udp.4,unready?.2]"},
		{"a named port is each pod's own, of that protocol", selects + "ports: [{port: 80, targetPort: sql, appProtocol: http}]",
			"[managed-by team] [:5432/TCPhttp=ready.1first,unready?.2 :6432/TCPhttp=sidecar.3]"},
		{"ports with the same pods share a subset", selects + "ports: [{name: a, port: 80, targetPort: 81}, {name: b, port: 82, targetPort: sql, protocol: UDP}, {name: c, port: 83}]",
			"[managed-by team] [a:81/TCP,c:83/TCP=ready.1first,sidecar.3,udp.4,unready?.2 b:53/UDP=udp.4]"},
		{"a headless Service needs no port", selects + "clusterIP: None",
			"[managed-by headless team] [=ready.1first,sidecar.3,udp.4,unready?.2]"},
		{"publishNotReadyAddresses takes all but the finished", selects + "publishNotReadyAddresses: true, ports: [{port: 80}]",
			"[managed-by team] [:80/TCP=leaving.6,ready.1first,sidecar.3,udp.4,unready.2]"},
		{"no pod fits", "selector: {app: none}, ports: [{port: 80}]", "[managed-by team] []"},
		{"no selector", "ports: [{port: 80}]", "absent"},
		{"an external name", selects + "type: ExternalName, externalName: db.example.com", "absent"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			everywhere(t, func(t *testing.T, w world) {
				w.plantPods(t)
				service := parse[corev1.Service](`{metadata: {name: db, labels: {team: a}}, spec: {` + test.spec + `}}`)
				w.create(t, service)
				w.expect(t, test.want, reachable)
				check(t, w.Delete(t.Context(), service))
				w.expect(t, "absent", reachable)
			})
		})
	}
}

func TestEndpointsFollowTheirServiceAndAreMadeAgain(t *testing.T) {
	everywhere(t, func(t *testing.T, w world) {
		w.plantPods(t)
		service := parse[corev1.Service](`{metadata: {name: db}, spec: {selector: {app: none}, ports: [{port: 80}]}}`)
		w.create(t, service)
		w.expect(t, "[managed-by] []", reachable)
		w.patch(t, service, "spec: {selector: {app: web}}")
		w.expect(t, "[managed-by] [:80/TCP=stranger.7]", reachable)
		check(t, w.Delete(t.Context(), &corev1.Endpoints{ObjectMeta: named("db")}))
		w.expect(t, "[managed-by] [:80/TCP=stranger.7]", reachable)
	})
}
