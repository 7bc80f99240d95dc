package endpoints

import (
	"fmt"
	"maps"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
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
		err := checkBelongs(slice, e)
		if err == nil {
			subsets[i], err = subsetOf(slice)
		}
		if err != nil {
			return nil, under(field.NewPath("slices").Index(i), err)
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

func checkBelongs(slice *discoveryv1.EndpointSlice, e *Endpoints) *field.Error {
	label := field.NewPath("metadata", "labels").Key(discoveryv1.LabelServiceName)
	switch service := slice.Labels[discoveryv1.LabelServiceName]; {
	case service == "":
		return field.Required(label, "must name the slice's Service")
	case service != e.Name:
		return field.Invalid(label, service, fmt.Sprintf("must be %q, as in the first slice", e.Name))
	case slice.Namespace != e.Namespace:
		return field.Invalid(field.NewPath("metadata", "namespace"), slice.Namespace, fmt.Sprintf("must be %q, as in the first slice", e.Namespace))
	}
	return nil
}

// subsetOf may return an unnamed port beside others, or no addresses: a slice
// can have that, and Pack sorts it out.
func subsetOf(slice *discoveryv1.EndpointSlice) (Subset, *field.Error) {
	if t := slice.AddressType; t != discoveryv1.AddressTypeIPv4 && t != discoveryv1.AddressTypeIPv6 {
		return Subset{}, field.NotSupported(field.NewPath("addressType"), string(t),
			[]discoveryv1.AddressType{discoveryv1.AddressTypeIPv4, discoveryv1.AddressTypeIPv6})
	}
	var s Subset
	for i, endpoint := range slice.Endpoints {
		addresses, err := addressesOf(endpoint, slice.AddressType)
		if err != nil {
			return Subset{}, under(field.NewPath("endpoints").Index(i), err)
		}
		if ready := endpoint.Conditions.Ready; ready == nil || *ready {
			s.Addresses = append(s.Addresses, addresses...)
		} else {
			s.NotReadyAddresses = append(s.NotReadyAddresses, addresses...)
		}
	}
	for i, in := range slice.Ports {
		if in.Port == nil {
			return Subset{}, field.Required(field.NewPath("ports").Index(i).Child("port"), `Endpoints cannot say "all ports"`)
		}
		p := Port{Name: valueOf(in.Name), Port: *in.Port, Protocol: Protocol(valueOf(in.Protocol)), AppProtocol: clone(in.AppProtocol)}
		if err := checkPort(p); err != nil {
			return Subset{}, under(field.NewPath("ports").Index(i), err)
		}
		s.Ports = append(s.Ports, p)
	}
	return s, nil
}

func addressesOf(endpoint discoveryv1.Endpoint, addressType discoveryv1.AddressType) ([]Address, *field.Error) {
	if len(endpoint.Addresses) == 0 {
		return nil, field.Required(field.NewPath("addresses"), "an endpoint needs an address")
	}
	addresses := make([]Address, len(endpoint.Addresses))
	for i, ip := range endpoint.Addresses {
		addresses[i] = Address{IP: ip, Hostname: valueOf(endpoint.Hostname), NodeName: clone(endpoint.NodeName), TargetRef: clone(endpoint.TargetRef)}
		problem := ipProblem(ip)
		if problem == "" && readAddress(&addresses[i]).ip.Is4() != (addressType == discoveryv1.AddressTypeIPv4) {
			problem = "must be " + string(addressType) + ", the slice's addressType"
		}
		if problem != "" {
			return nil, field.Invalid(field.NewPath("addresses").Index(i), ip, problem)
		}
	}
	return addresses, checkHost(addresses[0])
}
