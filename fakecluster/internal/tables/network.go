package tables

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/value/lists"
)

// shown is the number of items that a cell lists.
const shown = 3

// firstFew joins the first items, and counts the rest.
func firstFew(items []string, absent string) string {
	return cmp.Or(firstOf(items, len(items)), absent)
}

// firstOf is [firstFew] for a list of total items that begins with items.
func firstOf(items []string, total int) string {
	if total > shown {
		return fmt.Sprintf("%s + %d more...", strings.Join(items[:shown], ","), total-shown)
	}
	return strings.Join(items, ",")
}

func service(o *corev1.Service, now clock) []any {
	addresses := lists.Map(o.Status.LoadBalancer.Ingress, func(in corev1.LoadBalancerIngress) string { return cmp.Or(in.IP, in.Hostname) })
	external := cmp.Or(o.Spec.ExternalName, strings.Join(slices.Concat(addresses, o.Spec.ExternalIPs), ","))
	if o.Spec.Type == corev1.ServiceTypeLoadBalancer {
		external = cmp.Or(external, "<pending>")
	}
	ports := lists.Map(o.Spec.Ports, func(port corev1.ServicePort) string {
		if port.NodePort != 0 {
			return fmt.Sprintf("%d:%d/%s", port.Port, port.NodePort, port.Protocol)
		}
		return fmt.Sprintf("%d/%s", port.Port, port.Protocol)
	})
	return []any{
		o.Name, o.Spec.Type, cmp.Or(o.Spec.ClusterIP, none), cmp.Or(external, none), cmp.Or(strings.Join(ports, ","), none),
		now.age(o), labels.FormatLabels(o.Spec.Selector),
	}
}

// endpoints only counts the pairs of an address and a port that it does not show, as there can be billions.
func endpoints(o *corev1.Endpoints, now clock) []any {
	if len(o.Subsets) == 0 {
		return []any{o.Name, none, now.age(o)}
	}
	var first []string
	total := 0
	for _, subset := range o.Subsets {
		pairs := len(subset.Addresses) * max(len(subset.Ports), 1)
		for i := range min(pairs, shown-len(first)) {
			text := subset.Addresses[i%len(subset.Addresses)].IP
			if len(subset.Ports) > 0 {
				text = net.JoinHostPort(text, fmt.Sprint(subset.Ports[i/len(subset.Addresses)].Port))
			}
			first = append(first, text)
		}
		total += pairs
	}
	return []any{o.Name, firstOf(first, total), now.age(o)}
}

func endpointSlice(o *discoveryv1.EndpointSlice, now clock) []any {
	ports := lists.Map(o.Ports, func(port discoveryv1.EndpointPort) string {
		if port.Port == nil {
			return cmp.Or(ptr.Deref(port.Name, ""), "*")
		}
		return fmt.Sprint(*port.Port)
	})
	var addresses []string
	for _, endpoint := range o.Endpoints {
		addresses = append(addresses, endpoint.Addresses...)
	}
	return []any{o.Name, o.AddressType, firstFew(ports, unset), firstFew(addresses, unset), now.age(o)}
}

func ingress(o *networkingv1.Ingress, now clock) []any {
	hosts := slices.DeleteFunc(lists.Map(o.Spec.Rules, func(rule networkingv1.IngressRule) string { return rule.Host }), func(host string) bool { return host == "" })
	addresses := lists.Map(o.Status.LoadBalancer.Ingress, func(in networkingv1.IngressLoadBalancerIngress) string { return cmp.Or(in.IP, in.Hostname) })
	ports := "80"
	if len(o.Spec.TLS) > 0 {
		ports += ", 443"
	}
	return []any{o.Name, ptr.Deref(o.Spec.IngressClassName, none), firstFew(hosts, "*"), strings.Join(addresses, ","), ports, now.age(o)}
}
