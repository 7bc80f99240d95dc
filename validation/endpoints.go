package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/defaults"
	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/internal/ipaddr"
	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

func endpointsMeta() meta.Kind { return meta.Kind{Namespaced: true} }

// Endpoints returns the errors for a new Endpoints object.
func Endpoints(e *endpoints.Endpoints, opts ...Option) field.ErrorList {
	if e == nil {
		return nilObject(nil)
	}
	r := start(opts)
	endpointsMeta().Create(&r.Collector, &e.ObjectMeta)
	r.subsets(e.Subsets)
	r.finishCreate(&e.ObjectMeta)
	return verdict(r, e, nil, endpointsBreaches)
}

// EndpointsUpdate returns the errors for replacing old with e. Subsets that do not
// change are not held against it.
func EndpointsUpdate(e, old *endpoints.Endpoints, opts ...Option) field.ErrorList {
	if e == nil || old == nil {
		return nilObject(nil)
	}
	r := start(opts)
	r.subsets(e.Subsets)
	if len(r.Errors) > 0 && sameSubsets(e, old) {
		r.Errors = nil
	}
	endpointsMeta().Update(&r.Collector, &e.ObjectMeta, &old.ObjectMeta)
	return verdict(r, e, old, endpointsBreaches)
}

func sameSubsets(a, b *endpoints.Endpoints) bool {
	a, b = a.DeepCopy(), b.DeepCopy()
	defaults.Endpoints(a)
	defaults.Endpoints(b)
	return quantity.DeepEqual(a.Subsets, b.Subsets)
}

func (r *run) subsets(subsets []endpoints.Subset) {
	for i := range subsets {
		subset, p := &subsets[i], report.Root("subsets").Index(i)
		if len(subset.Addresses)+len(subset.NotReadyAddresses) == 0 {
			r.Required(p, "give addresses or notReadyAddresses, or remove the subset")
		}
		r.addresses(p.Child("addresses"), subset.Addresses)
		r.addresses(p.Child("notReadyAddresses"), subset.NotReadyAddresses)
		for j := range subset.Ports {
			r.port(p.Child("ports").Index(j), &subset.Ports[j], len(subset.Ports) > 1)
		}
	}
}

func (r *run) addresses(p *report.Path, addresses []endpoints.Address) {
	for i := range addresses {
		address, p := &addresses[i], p.Index(i)
		if ip, ok := r.IP(p.Child("ip"), address.IP); ok {
			if kind := ipaddr.Unreachable(ip); kind != "" {
				r.Invalid(p.Child("ip"), address.IP, "other hosts cannot reach %s address: use a routable one", kind)
			}
		}
		if address.Hostname != "" {
			r.DNSLabel(p.Child("hostname"), address.Hostname)
		}
		if address.NodeName != nil {
			r.DNSSubdomain(p.Child("nodeName"), *address.NodeName)
		}
	}
}

func (r *run) port(p *report.Path, port *endpoints.Port, oneOfSeveral bool) {
	if port.Name != "" {
		r.DNSLabel(p.Child("name"), port.Name)
	} else if oneOfSeveral {
		r.Required(p.Child("name"), "the subset has several ports: name each")
	}
	r.PortNumber(p.Child("port"), port.Port)
	report.EmptyOrOneOf(&r.Collector, p.Child("protocol"), port.Protocol, endpoints.TCP, endpoints.UDP, endpoints.SCTP)
	if port.AppProtocol != nil {
		r.QualifiedName(p.Child("appProtocol"), *port.AppProtocol)
	}
}
