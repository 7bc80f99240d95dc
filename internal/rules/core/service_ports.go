package core

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/lists"
	"github.com/kuberules/kuberules/internal/report"
)

// socket is what no two ports of a Service may share.
type socket struct {
	number   int32
	protocol corev1.Protocol
}

func servicePorts(c *report.Collector, p *report.Path, spec *corev1.ServiceSpec) {
	if len(spec.Ports) == 0 && !isHeadless(spec) && !isAlias(spec) {
		c.Required(p, "give at least one port, or make the Service headless")
	}
	var names lists.Seen[string]
	var sockets, nodeSockets lists.Seen[socket]
	for i := range spec.Ports {
		port, p := &spec.Ports[i], p.Index(i)
		switch {
		case port.Name != "":
			c.DNSLabel(p.Child("name"), port.Name)
			if names.Again(port.Name) {
				c.Duplicate(p.Child("name"), port.Name, "give each port a name of its own")
			}
		case len(spec.Ports) > 1:
			c.Required(p.Child("name"), "the Service has several ports: name each")
		}
		c.PortNumber(p.Child("port"), port.Port)
		c.Protocol(p.Child("protocol"), port.Protocol)
		c.PortNumberOrName(p.Child("targetPort"), port.TargetPort)
		if port.AppProtocol != nil {
			c.QualifiedName(p.Child("appProtocol"), *port.AppProtocol)
		}
		if sockets.Again(socket{port.Port, port.Protocol}) {
			c.Duplicate(p, port.Port, "another port has this number and protocol: keep one")
		}

		if port.NodePort == 0 {
			continue
		}
		if spec.Type == corev1.ServiceTypeClusterIP {
			c.Forbidden(p.Child("nodePort"), "a Service of type ClusterIP has no node ports: remove this, or use the type NodePort")
		}
		if nodeSockets.Again(socket{port.NodePort, port.Protocol}) {
			c.Duplicate(p.Child("nodePort"), port.NodePort, "another port has this node port and protocol: change one")
		}
	}
}

// allocatesNodePorts reports whether the server finds a node port for each port without one.
func allocatesNodePorts(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeNodePort || (isBalanced(spec) && ptr.Deref(spec.AllocateLoadBalancerNodePorts, true))
}

// repeatedAllocations reports the node ports that a new Service would get twice: ports
// of one number share theirs.
func repeatedAllocations(c *report.Collector, p *report.Path, spec *corev1.ServiceSpec) {
	var sockets lists.Seen[socket]
	for i, port := range spec.Ports {
		if port.NodePort == 0 && sockets.Again(socket{port.Port, port.Protocol}) {
			c.Duplicate(p.Index(i).Child("nodePort"), port.NodePort, "the port would get the node port of its twin: keep one of the two")
		}
	}
}

// shareNodePorts gives a new Service's ports of one number, such as DNS over TCP and
// UDP, the first node port that any of them asks for.
func shareNodePorts(spec *corev1.ServiceSpec) {
	asked := map[int32]int32{}
	for _, port := range spec.Ports {
		if port.NodePort != 0 {
			asked[port.Port] = cmp.Or(asked[port.Port], port.NodePort)
		}
	}
	for i, port := range spec.Ports {
		spec.Ports[i].NodePort = cmp.Or(port.NodePort, asked[port.Port])
	}
}

// reserveNodePorts reports the first node port that no server could reserve. Only an
// update may use one for ports of different numbers.
func reserveNodePorts(c *report.Collector, spec *corev1.ServiceSpec, isNew bool) {
	first, taken := map[int32]int32{}, map[int32]bool{}
	for i, port := range spec.Ports {
		if port.NodePort == 0 || first[port.Port] == port.NodePort {
			continue
		}
		p := report.Root("spec").Child("ports").Index(i).Child("nodePort")
		c.PortNumber(p, port.NodePort)
		if isNew && taken[port.NodePort] {
			c.Invalid(p, port.NodePort, "another port of the Service has taken this node port: change one")
		}
		if len(c.Errors) > 0 {
			return
		}
		first[port.Port], taken[port.NodePort] = cmp.Or(first[port.Port], port.NodePort), true
	}

	if number, p := spec.HealthCheckNodePort, report.Root("spec").Child("healthCheckNodePort"); number != 0 && hasHealthCheck(spec) {
		c.PortNumber(p, number)
		if taken[number] {
			c.Invalid(p, number, "a port of the Service has taken this node port: change one")
		}
	}
}
