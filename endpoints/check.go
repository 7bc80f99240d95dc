package endpoints

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/ipaddr"
	"github.com/kuberules/kuberules/internal/names"
)

const mustBeLabel = `must be a DNS label: up to 63 lower-case letters, digits and inner "-"`

// checkSubsets returns the first reason why the server would refuse subsets.
// It guards the algorithms; package validation gives the server's full answer.
func checkSubsets(subsets []Subset) *field.Error {
	for i, s := range subsets {
		if err := checkSubset(s); err != nil {
			return under(field.NewPath("subsets").Index(i), err)
		}
	}
	return nil
}

func checkSubset(s Subset) *field.Error {
	if len(s.Addresses)+len(s.NotReadyAddresses) == 0 {
		return field.Required(field.NewPath("addresses"), "a subset needs an address, ready or not")
	}
	for i, a := range s.Addresses {
		if err := checkAddress(a); err != nil {
			return under(field.NewPath("addresses").Index(i), err)
		}
	}
	for i, a := range s.NotReadyAddresses {
		if err := checkAddress(a); err != nil {
			return under(field.NewPath("notReadyAddresses").Index(i), err)
		}
	}
	for i, p := range s.Ports {
		if p.Name == "" && len(s.Ports) > 1 {
			return field.Required(field.NewPath("ports").Index(i).Child("name"), "only a subset's single port may go without a name")
		}
		if err := checkPort(p); err != nil {
			return under(field.NewPath("ports").Index(i), err)
		}
	}
	return nil
}

func checkAddress(a Address) *field.Error {
	if problem := ipProblem(a.IP); problem != "" {
		return field.Invalid(field.NewPath("ip"), a.IP, problem)
	}
	return checkHost(a)
}

// ipProblem says why text cannot be an endpoint's IP, or returns "".
func ipProblem(text string) string {
	switch ip, ok := ipaddr.Parse(text); {
	case !ok:
		return "must be an IPv4 or IPv6 address"
	case ipaddr.Unreachable(ip) != "":
		return "may not be unspecified, loopback or link-local"
	}
	return ""
}

func checkHost(a Address) *field.Error {
	switch {
	case a.Hostname != "" && !names.IsDNSLabel(a.Hostname):
		return field.Invalid(field.NewPath("hostname"), a.Hostname, mustBeLabel)
	case a.NodeName != nil && !names.IsDNSSubdomain(*a.NodeName):
		return field.Invalid(field.NewPath("nodeName"), *a.NodeName, "must be DNS labels joined by dots, up to 253 characters")
	}
	return nil
}

func checkPort(p Port) *field.Error {
	switch {
	case p.Name != "" && !names.IsDNSLabel(p.Name):
		return field.Invalid(field.NewPath("name"), p.Name, mustBeLabel)
	case !isPortNumber(p.Port):
		return field.Invalid(field.NewPath("port"), p.Port, "must be from 1 to 65535")
	case p.Protocol != "" && p.Protocol != TCP && p.Protocol != UDP && p.Protocol != SCTP:
		return field.NotSupported(field.NewPath("protocol"), string(p.Protocol), []Protocol{SCTP, TCP, UDP})
	case p.AppProtocol != nil && !names.IsQualifiedName(*p.AppProtocol):
		return field.Invalid(field.NewPath("appProtocol"), *p.AppProtocol, `must be a name such as "http" or "example.com/gossip"`)
	}
	return nil
}

// under moves err below parent. Paths are put together from the inside out so
// that valid input builds none.
func under(parent *field.Path, err *field.Error) *field.Error {
	err.Field = parent.Child(err.Field).String()
	return err
}
