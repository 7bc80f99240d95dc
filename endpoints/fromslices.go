package endpoints

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/core/subset"
)

// FromSlices converts the EndpointSlices of one Service to an Endpoints object
// with packed subsets (see [Pack]), which shares no memory with them. It has the
// Service's name and namespace, and the labels and annotations on which all the
// slices agree, apart from the service-name and managed-by labels. No slices
// give an object with no name and no subsets.
//
// Every address of an endpoint is kept, and is ready unless the ready condition
// is false. Endpoints have no place for zones, hints and the other conditions.
//
// The error is a *field.Error with a path such as slices[1].ports[0].port. It
// reports slices of different Services or of none, an invalid address or port,
// or what Endpoints cannot say: FQDN addresses, and a port without a number.
func FromSlices(slices []discoveryv1.EndpointSlice) (*Endpoints, error) {
	e := &Endpoints{}
	e.SetGroupVersionKind(groupVersionKind())
	subsets := make([]Subset, len(slices))
	for i := range slices {
		slice := &slices[i]
		if i == 0 {
			e.ObjectMeta = metav1.ObjectMeta{
				Name:        slice.Labels[discoveryv1.LabelServiceName],
				Namespace:   slice.Namespace,
				Labels:      maps.Clone(slice.Labels),
				Annotations: maps.Clone(slice.Annotations),
			}
		}
		c := lenientCollector()
		p := report.Root("slices").Index(i)
		checkBelongs(&c, p, slice, e)
		subsets[i] = subsetOf(&c, p, slice)
		if err := c.First(); err != nil {
			return nil, err
		}
		intersect(e.Labels, slice.Labels)
		intersect(e.Annotations, slice.Annotations)
	}
	e.Labels = without(e.Labels, discoveryv1.LabelServiceName, discoveryv1.LabelManagedBy)
	e.Annotations = without(e.Annotations)
	e.Subsets = Pack(subsets)
	return e, nil
}

// intersect deletes from m the entries that other lacks.
func intersect(m, other map[string]string) {
	maps.DeleteFunc(m, func(key, value string) bool {
		otherValue, ok := other[key]
		return !ok || otherValue != value
	})
}

func checkBelongs(c *report.Collector, p *report.Path, slice *discoveryv1.EndpointSlice, e *Endpoints) {
	label := p.Child("metadata").Child("labels").Key(discoveryv1.LabelServiceName)
	switch service := slice.Labels[discoveryv1.LabelServiceName]; {
	case service == "":
		c.Required(label, "must name the slice's Service")
	case service != e.Name:
		c.Invalid(label, service, "must be %q, as in the first slice", e.Name)
	case slice.Namespace != e.Namespace:
		c.Invalid(p.Child("metadata").Child("namespace"), slice.Namespace, "must be %q, as in the first slice", e.Namespace)
	}
}

// subsetOf may return an unnamed port beside others, or no addresses: a slice
// can have that, and Pack sorts it out.
func subsetOf(c *report.Collector, p *report.Path, slice *discoveryv1.EndpointSlice) Subset {
	report.OneOf(c, p.Child("addressType"), slice.AddressType, discoveryv1.AddressTypeIPv4, discoveryv1.AddressTypeIPv6)
	var s Subset
	for i, endpoint := range slice.Endpoints {
		addresses := addressesOf(c, p.Child("endpoints").Index(i), endpoint, slice.AddressType)
		if ptr.Deref(endpoint.Conditions.Ready, true) {
			s.Addresses = append(s.Addresses, addresses...)
		} else {
			s.NotReadyAddresses = append(s.NotReadyAddresses, addresses...)
		}
	}
	for i, in := range slice.Ports {
		p := p.Child("ports").Index(i)
		if in.Port == nil {
			c.Required(p.Child("port"), `Endpoints cannot say "all ports"`)
			continue
		}
		port := Port{Name: ptr.Deref(in.Name, ""), Port: *in.Port, Protocol: Protocol(ptr.Deref(in.Protocol, "")), AppProtocol: clone(in.AppProtocol)}
		subset.Port(c, p, portToAPI(port), false)
		s.Ports = append(s.Ports, port)
	}
	return s
}

func addressesOf(c *report.Collector, p *report.Path, endpoint discoveryv1.Endpoint, addressType discoveryv1.AddressType) []Address {
	if len(endpoint.Addresses) == 0 {
		c.Required(p.Child("addresses"), "an endpoint needs an address")
		return nil
	}
	addresses := make([]Address, len(endpoint.Addresses))
	for i, text := range endpoint.Addresses {
		p := p.Child("addresses").Index(i)
		if ip, ok := c.RoutableIP(p, text, nil); ok && ip.Is4() != (addressType == discoveryv1.AddressTypeIPv4) {
			c.Invalid(p, text, "must be %s, the slice's addressType", addressType)
		}
		addresses[i] = Address{IP: text, Hostname: ptr.Deref(endpoint.Hostname, ""), NodeName: clone(endpoint.NodeName), TargetRef: clone(endpoint.TargetRef)}
	}
	subset.Host(c, p, (*corev1.EndpointAddress)(&addresses[0]))
	return addresses
}
