package standard

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/core"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/value/ipaddr"
)

const (
	rangeSize = 1 << 16
	// A server leaves the start of each range to those who ask for a number, while it has others.
	reservedPorts, reservedAddresses = 86, 257
)

// serviceRange returns the addresses for Services of one family.
func serviceRange(family corev1.IPFamily) netip.Prefix {
	if family == corev1.IPv6Protocol {
		return netip.MustParsePrefix("fd00:10:96::/112")
	}
	return netip.MustParsePrefix("10.96.0.0/16")
}

func addressAt(family corev1.IPFamily, offset int) string {
	bytes := serviceRange(family).Addr().AsSlice()
	binary.BigEndian.PutUint16(bytes[len(bytes)-2:], uint16(offset))
	addr, _ := netip.AddrFromSlice(bytes)
	return addr.String()
}

func canonical(ip string) string {
	addr, _ := ipaddr.Parse(ip)
	return addr.String()
}

func addressesOf(service *corev1.Service) (addresses []string) {
	for _, ip := range service.Spec.ClusterIPs {
		if ip != corev1.ClusterIPNone {
			addresses = append(addresses, canonical(ip))
		}
	}
	return addresses
}

func portClaim(number int32) string { return "node port " + strconv.Itoa(int(number)) }

func serviceClaims(obj rules.Object) []string {
	service := obj.(*corev1.Service)
	claims := addressesOf(service)
	for _, port := range service.Spec.Ports {
		claims = append(claims, portClaim(port.NodePort))
	}
	claims = append(claims, portClaim(service.Spec.HealthCheckNodePort))
	return slices.DeleteFunc(claims, func(claim string) bool { return claim == portClaim(0) })
}

// allocator hands out numbers in turn. It reserves nothing: the store refuses a second claim.
type allocator struct {
	addresses, ports atomic.Int64
}

// allocation is the work on one Service.
type allocation struct {
	*allocator
	server  *server.Server
	service *corev1.Service
	isNew   bool
	dryRun  bool
	// had are the claims of the old Service, and has those of the new one so far.
	had, has sets.Set[string]
}

func (a *allocator) allocate(s *server.Server, r *request.Request) error {
	work := allocation{allocator: a, server: s, service: r.Object.Typed.(*corev1.Service), isNew: r.Op == request.Create, dryRun: r.Env.DryRun}
	work.has = sets.New(serviceClaims(work.service)...)
	if !work.isNew {
		work.had = sets.New(serviceClaims(r.Old.Typed)...)
	}
	if err := work.clusterIPs(); err != nil {
		return err
	}
	if err := work.nodePorts(); err != nil {
		return err
	}
	return work.healthCheckPort()
}

func (a *allocation) invalid(path *field.Path, value any, format string, args ...any) error {
	return apierrors.NewInvalid(schema.GroupKind{Kind: "Service"}, a.service.Name, field.ErrorList{field.Invalid(path, value, fmt.Sprintf(format, args...))})
}

// next returns a number below size whose claim is free, and prefers those from reserved on.
func (a *allocation) next(turn *atomic.Int64, reserved, size int, claim func(int) string) (number int, err error) {
	take := func(number int) bool {
		name := claim(number)
		if a.server.Claimed(name) || a.has.Has(name) {
			return false
		}
		a.has.Insert(name)
		return true
	}
	for range size - reserved {
		if number := reserved + int(turn.Add(1)-1)%(size-reserved); take(number) {
			return number, nil
		}
	}
	for number := range reserved {
		if take(number) {
			return number, nil
		}
	}
	return 0, apierrors.NewInternalError(fmt.Errorf("all from %s to %s are taken: delete a Service", claim(0), claim(size-1)))
}

func (a *allocation) clusterIPs() error {
	spec := &a.service.Spec
	if spec.Type == corev1.ServiceTypeExternalName || spec.ClusterIP == corev1.ClusterIPNone {
		return nil
	}
	for i, family := range spec.IPFamilies {
		switch {
		case i < len(spec.ClusterIPs):
			if err := a.checkAddress(family, canonical(spec.ClusterIPs[i])); err != nil {
				return err
			}
		case a.dryRun:
			spec.ClusterIPs = append(spec.ClusterIPs, addressAt(family, 0)) // as a server shows one that it has not allocated
		default:
			usable := func(number int) string { return addressAt(family, number+1) }
			number, err := a.next(&a.addresses, reservedAddresses, rangeSize-2, usable)
			if err != nil {
				return err
			}
			spec.ClusterIPs = append(spec.ClusterIPs, usable(number))
		}
		spec.ClusterIP = spec.ClusterIPs[0]
	}
	return nil
}

func (a *allocation) checkAddress(family corev1.IPFamily, ip string) error {
	path, all := field.NewPath("spec", "clusterIPs"), a.service.Spec.ClusterIPs
	addr, _ := ipaddr.Parse(ip)
	switch broadcast := family == corev1.IPv4Protocol && ip == addressAt(family, rangeSize-1); {
	case a.had.Has(ip):
	case !serviceRange(family).Contains(addr), ip == addressAt(family, 0), broadcast:
		return a.invalid(path, all, "%s is not among the cluster's addresses for Services: use one inside %s, or leave the choice to the server", ip, serviceRange(family))
	case a.server.Claimed(ip) && !a.dryRun:
		return a.invalid(path, all, "%s is already allocated: use another, or leave the choice to the server", ip)
	}
	return nil
}

func (a *allocation) nodePorts() (err error) {
	spec := &a.service.Spec
	wanted := core.AllocatesNodePorts(spec)
	shared := map[int32]int32{} // a new Service's ports of one number, such as DNS over TCP and UDP, get one node port
	for i := range spec.Ports {
		port := &spec.Ports[i]
		switch {
		case port.NodePort != 0:
			if fault := a.portFault(port.NodePort); fault != "" {
				return a.invalid(field.NewPath("spec", "ports").Index(i).Child("nodePort"), port.NodePort, "%s", fault)
			}
		case !wanted:
		case a.isNew && shared[port.Port] != 0:
			port.NodePort = shared[port.Port]
		default:
			if port.NodePort, err = a.nextPort(); err != nil {
				return err
			}
			shared[port.Port] = port.NodePort
		}
	}
	return nil
}

func (a *allocation) healthCheckPort() (err error) {
	spec := &a.service.Spec
	switch {
	case !core.HasHealthCheck(spec):
	case spec.HealthCheckNodePort == 0:
		spec.HealthCheckNodePort, err = a.nextPort()
	case a.portFault(spec.HealthCheckNodePort) != "":
		err = apierrors.NewInternalError(fmt.Errorf("spec.healthCheckNodePort: %s", a.portFault(spec.HealthCheckNodePort)))
	}
	return err
}

// portFault says why a node port that the Service asks for cannot be had, or returns "".
func (a *allocation) portFault(number int32) string {
	switch {
	case a.had.Has(portClaim(number)):
	case a.server.Claimed(portClaim(number)):
		return "the port is already allocated: use another, or leave the choice to the server"
	case (number < core.FirstNodePort || number > core.LastNodePort) && !a.dryRun:
		return fmt.Sprintf("use a port from %d to %d, or leave the choice to the server", core.FirstNodePort, core.LastNodePort)
	}
	return ""
}

func (a *allocation) nextPort() (int32, error) {
	if a.dryRun { // a server counts on from beyond its range
		last := max(a.service.Spec.HealthCheckNodePort, core.LastNodePort+1)
		for _, port := range a.service.Spec.Ports {
			last = max(last, port.NodePort)
		}
		return last + 1, nil
	}
	number, err := a.next(&a.ports, reservedPorts, core.LastNodePort-core.FirstNodePort+1, func(n int) string { return portClaim(core.FirstNodePort + int32(n)) })
	return core.FirstNodePort + int32(number), err
}
