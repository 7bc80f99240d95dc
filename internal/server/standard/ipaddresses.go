package standard

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/server"
)

func ipAddresses() schema.GroupVersionResource {
	return networkingv1.SchemeGroupVersion.WithResource("ipaddresses")
}

// afterService keeps an IPAddress for each cluster IP, in the releases that have that kind.
func (c *cluster) afterService(change server.Change) error {
	if !c.server.Serves(ipAddresses()) {
		return nil
	}
	for _, state := range []*server.Object{cmp.Or(change.Old, change.New), change.New} {
		for _, ip := range addressesOf(state.Typed.(*corev1.Service)) {
			if err := c.mirrorAddress(ip, state.Typed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *cluster) mirrorAddress(ip string, service metav1.Object) error {
	if !c.server.Claimed(ip) {
		return c.server.Purge(ipAddresses(), "", ip)
	}
	if _, exists := c.server.Objects().Get(schema.GroupKind{Group: networkingv1.GroupName, Kind: "IPAddress"}, "", ip); exists {
		return nil
	}
	family := corev1.IPv4Protocol
	if strings.Contains(ip, ":") {
		family = corev1.IPv6Protocol
	}
	_, err := c.server.Seed(ipAddresses(), &networkingv1.IPAddress{
		ObjectMeta: metav1.ObjectMeta{Name: ip, Labels: map[string]string{
			"ipaddress.kubernetes.io/ip-family": string(family), "ipaddress.kubernetes.io/managed-by": "ipallocator.k8s.io",
		}},
		Spec: networkingv1.IPAddressSpec{ParentRef: &networkingv1.ParentReference{Resource: "services", Namespace: service.GetNamespace(), Name: service.GetName()}},
	})
	return err
}
