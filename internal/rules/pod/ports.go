package pod

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

func protocolOf(port *corev1.ContainerPort) corev1.Protocol {
	return cmp.Or(port.Protocol, corev1.ProtocolTCP)
}

func (k *checker) ports(p *report.Path, ports []corev1.ContainerPort) {
	seen := map[string]bool{}
	for i := range ports {
		port, p := &ports[i], p.Index(i)
		switch {
		case port.Name == "":
		case !names.IsPortName(port.Name):
			k.PortName(p.Child("name"), port.Name)
		case seen[port.Name]:
			k.Duplicate(p.Child("name"), port.Name, "another port of this container has this name: rename one")
		default:
			seen[port.Name] = true
		}
		if port.ContainerPort == 0 {
			k.Required(p.Child("containerPort"), "give the port's number")
		} else {
			k.PortNumber(p.Child("containerPort"), port.ContainerPort)
		}
		if port.HostPort != 0 {
			k.PortNumber(p.Child("hostPort"), port.HostPort)
		}
		report.EmptyOrOneOf(k.Collector, p.Child("protocol"), port.Protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
	}
}

// hostPorts finds ports of the node that are taken twice. With implied, it finds
// instead those that only clash in a pod, where hostNetwork makes every port a
// host port.
func (k *checker) hostPorts(spec *report.Path, implied bool) {
	type socket struct {
		protocol corev1.Protocol
		ip       string
		port     int32
	}
	taken := map[socket]bool{}
	for at, c := range containers(k.spec) {
		if at.role == ephemeralRole {
			break
		}
		// Init containers run one at a time, before the others.
		if at.role == initRole || at.index == 0 {
			clear(taken)
		}
		for i := range c.Ports {
			port := &c.Ports[i]
			s := socket{protocolOf(port), port.HostIP, port.HostPort}
			if implied {
				s.port = cmp.Or(s.port, port.ContainerPort)
			}
			if s.port == 0 {
				continue
			}
			explicit, clash := taken[s]
			if clash && (!implied || !explicit || port.HostPort == 0) {
				p := spec.Child("containers").Index(at.index)
				if at.role == initRole {
					p = spec.Child("initContainers").OddIndex(report.AlwaysFirst, at.index)
				}
				k.Duplicate(p.Child("ports").Index(i).Child("hostPort"), s.port, "the pod takes this port of the node twice: use another")
			}
			taken[s] = explicit || port.HostPort != 0
		}
	}
}
