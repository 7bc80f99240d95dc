package core

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// The node ports of a server without --service-node-port-range.
const (
	FirstNodePort = 30000
	LastNodePort  = 32767
)

func nodePortsOf(spec *corev1.ServiceSpec) sets.Set[int32] {
	numbers := sets.New[int32]()
	for _, port := range spec.Ports {
		numbers.Insert(port.NodePort)
	}
	return numbers.Delete(0)
}

// AllocatesNodePorts reports whether the server finds a node port for each port without one.
func AllocatesNodePorts(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeNodePort || (isLoadBalancer(spec) && ptr.Deref(spec.AllocateLoadBalancerNodePorts, true))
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
// update may use one for ports of different numbers. old is nil for a new Service.
func reserveNodePorts(c *report.Collector, spec, old *corev1.ServiceSpec) {
	var taken lists.Seen[int32]
	first := map[int32]int32{} // by the number of the port
	// The server frees what an update gives up only when that is stored.
	var heldByPorts sets.Set[int32]
	var heldByHealthCheck int32
	if old != nil {
		heldByPorts, heldByHealthCheck = nodePortsOf(old), old.HealthCheckNodePort
	}
	for i, port := range spec.Ports {
		if port.NodePort == 0 || first[port.Port] == port.NodePort {
			continue
		}
		first[port.Port] = cmp.Or(first[port.Port], port.NodePort)
		p := report.Root("spec").Child("ports").Index(i).Child("nodePort")
		c.PortNumber(p, port.NodePort)
		if old == nil && taken.Again(port.NodePort) {
			c.Invalid(p, port.NodePort, "another port of the Service has taken this node port: change one")
		}
		if port.NodePort == heldByHealthCheck && !heldByPorts.Has(port.NodePort) {
			c.Invalid(p, port.NodePort, "the health check holds this node port: use another, or free it in an update of its own")
		}
		if len(c.Errors) > 0 {
			return
		}
	}

	if number := spec.HealthCheckNodePort; number != 0 && HasHealthCheck(spec) && (old == nil || !HasHealthCheck(old)) {
		p := report.Root("spec").Child("healthCheckNodePort")
		if slices.ContainsFunc(spec.Ports, func(port corev1.ServicePort) bool { return port.NodePort == number }) {
			c.Invalid(p, number, "a port of the Service has taken this node port: change one")
		} else if heldByPorts.Has(number) {
			c.Invalid(p, number, "a port of the stored Service holds this node port: use another, or free it in an update of its own")
		}
	}
}

// adviseOnNodePorts passes over those that the old Service has, as its server took them.
func adviseOnNodePorts(c *report.Collector, spec *corev1.ServiceSpec, old *corev1.Service) {
	var had sets.Set[int32]
	if old != nil {
		had = nodePortsOf(&old.Spec).Insert(old.Spec.HealthCheckNodePort)
	}
	for i, port := range spec.Ports {
		adviseOnNodePort(c, report.Root("spec").Child("ports").Index(i).Child("nodePort"), port.NodePort, had)
	}
	adviseOnNodePort(c, report.Root("spec").Child("healthCheckNodePort"), spec.HealthCheckNodePort, had)
}

func adviseOnNodePort(c *report.Collector, p *report.Path, number int32, had sets.Set[int32]) {
	if number != 0 && (number < FirstNodePort || number > LastNodePort) && !had.Has(number) {
		c.Warn(report.NodePortRange, p, "a server refuses %d unless its --service-node-port-range says otherwise: use %d to %d, or leave the choice to it",
			number, FirstNodePort, LastNodePort)
	}
}
