package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// maxCompared bounds how many earlier ports or files each one is compared with.
// The server compares every pair, which for 10,000 alike is 50 million warnings.
const maxCompared = 16

type placedPort struct {
	*corev1.ContainerPort
	container place
	index     int
}

func (p placedPort) where() string {
	return report.Root(p.container.role.field()).Index(p.container.index).Child("ports").Index(p.index).String()
}

func warnPorts(c *report.Collector, spec *report.Path, pod *corev1.PodSpec) {
	type socket struct {
		number   int32
		protocol corev1.Protocol
	}
	bySocket, byName := map[socket][]placedPort{}, map[string]placedPort{}
	for at, container := range containers(pod) {
		for i := range container.Ports {
			port := placedPort{&container.Ports[i], at, i}
			p := spec.Child(at.role.field()).Index(at.index).Child("ports").Index(i)
			if port.HostIP != "" && port.HostPort == 0 {
				c.Warn(report.HostIPWithoutPort, p, "hostIP does nothing alone: add a hostPort, or remove it")
			}

			s := socket{port.ContainerPort.ContainerPort, protocolOf(port.ContainerPort)}
			for _, earlier := range bySocket[s] {
				if overlap(port, earlier) {
					c.Warn(report.OverlappingPorts, p, "%s declares port %d too, and a patch may hit either: remove one", earlier.where(), s.number)
				}
			}
			if len(bySocket[s]) < maxCompared {
				bySocket[s] = append(bySocket[s], port)
			}

			if first, taken := byName[port.Name]; taken && c.On(feature.PortOverlapWarnings) {
				c.Warn(report.SharedPortName, p, "the name %q leads to %s, never here: rename one", port.Name, first.where())
			} else if port.Name != "" {
				byName[port.Name] = port
			}
		}
	}
}

// overlap reports whether two entries for one port of the pod cannot be told
// apart by where they are on the node.
func overlap(a, b placedPort) bool {
	return a.HostPort == 0 || b.HostPort == 0 ||
		(a.HostPort == b.HostPort && (a.HostIP == b.HostIP || a.HostIP == "" || b.HostIP == ""))
}
