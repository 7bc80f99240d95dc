package core

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// socket is what no two ports of a Service may share.
type socket struct {
	number   int32
	protocol corev1.Protocol
}

func servicePorts(c *report.Collector, p *report.Path, spec *corev1.ServiceSpec) {
	if len(spec.Ports) == 0 && !isHeadless(spec) && !isExternalName(spec) {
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
