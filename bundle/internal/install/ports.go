package install

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// selectedPort is the name of a port that one of the selected pods or Services must have.
type selectedPort struct {
	row   namesPort
	among []selectorIn
	// portName has no protocol if any will do.
	portName
	field string
}

type selectorIn struct {
	namespace string
	selector  *metav1.LabelSelector
}

// checkSelectedPorts is silent if the install has nothing that is selected: the cluster may have it.
func (c *checker) checkSelectedPorts(o *Object) {
	for _, port := range o.selectedPorts {
		index, rule := c.pods, PodPortMissing
		if port.row.ofServices {
			index, rule = c.services(), ServicePortMissing
		}
		var first *match
		found := slices.ContainsFunc(port.among, func(q selectorIn) bool {
			selected := index.match(q.namespace, q.selector)
			if selected.untried {
				c.warnUntried(o, port.field)
			}
			if len(selected.objects) == 0 || q.selector.Size() == 0 && !c.Strict {
				return true // an empty selector also picks what other installs bring
			}
			if first == nil {
				first = selected
			}
			ports := selected.ports()
			return ports.unknown || ports.all.Has(port.portName) || port.protocol == "" && has(ports.names, port.name)
		})
		if !found {
			c.warn(o, rule, port.field, "the selected %v has no %s %.63q, so %s: %s", first.objects[0].ID,
				portNoun(port.portName), port.name, port.row.consequence, suggest(port.name, first.ports().names))
		}
	}
}

func portNoun(port portName) string {
	if slices.Contains([]string{"TCP", "UDP", "SCTP"}, string(port.protocol)) {
		return string(port.protocol) + " port called"
	}
	return "port called"
}

// newServiceIndex finds Services by their labels, as if each were a pod with its ports.
func newServiceIndex(objects []*Object) *podIndex {
	var services []*Object
	for _, o := range objects {
		if o.service != nil {
			like := &pods{labels: o.service.labels}
			for _, name := range o.service.portNames {
				like.ports = append(like.ports, portName{name: name})
			}
			services = append(services, &Object{ID: o.ID, index: o.index, pods: like})
		}
	}
	return newPodIndex(services)
}
