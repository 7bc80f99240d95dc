package endpoints

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Endpoints lists the network addresses behind the Service of the same name.
//
// +k8s:deepcopy-gen=true
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
type Endpoints struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Subsets together make up the endpoints. An address that is ready on one
	// port and not on another stands in two subsets.
	// +listType=atomic
	Subsets []Subset `json:"subsets,omitempty"`
}

// List is a list of [Endpoints]. Its kind is EndpointsList.
//
// +k8s:deepcopy-gen=true
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
type List struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Endpoints `json:"items"`
}

// Subset stands for each of its addresses on each of its ports.
// It needs at least one address, ready or not.
//
// +k8s:deepcopy-gen=true
type Subset struct {
	// Addresses may be sent traffic.
	// +listType=atomic
	Addresses []Address `json:"addresses,omitempty"`
	// NotReadyAddresses are still starting, or are failing a health check.
	// +listType=atomic
	NotReadyAddresses []Address `json:"notReadyAddresses,omitempty"`
	// Ports are open on all the addresses.
	// +listType=atomic
	Ports []Port `json:"ports,omitempty"`
}

// Address is one IP address and what is known about its owner.
//
// +k8s:deepcopy-gen=true
type Address struct {
	// IP is required. It may not be unspecified, loopback, link-local or
	// link-local multicast.
	IP string `json:"ip"`
	// Hostname, if set, is a DNS label.
	Hostname string `json:"hostname,omitempty"`
	// NodeName is the node that hosts the address.
	NodeName *string `json:"nodeName,omitempty"`
	// TargetRef is the object that serves the address, most often a pod.
	TargetRef *corev1.ObjectReference `json:"targetRef,omitempty"`
}

// Port is one port of a [Subset].
//
// +k8s:deepcopy-gen=true
type Port struct {
	// Name is a DNS label, equal to the name of the Service's port. Only the
	// single port of a subset may go without.
	Name string `json:"name,omitempty"`
	// Port is the number, from 1 to 65535.
	Port int32 `json:"port"`
	// Protocol is [DefaultProtocol] when empty.
	Protocol Protocol `json:"protocol,omitempty"`
	// AppProtocol hints at what is spoken on the port: an IANA service name,
	// one of the AppProtocol constants, or a name under a domain of your own,
	// such as "example.com/gossip".
	AppProtocol *string `json:"appProtocol,omitempty"`
}

// Protocol is the IP protocol of a [Port].
type Protocol string

// The protocols that a port may have.
const (
	TCP  Protocol = "TCP"
	UDP  Protocol = "UDP"
	SCTP Protocol = "SCTP"
)

// DefaultProtocol is the protocol of a port that names none.
const DefaultProtocol = TCP

// The values of [Port.AppProtocol] that Kubernetes defines.
const (
	AppProtocolH2C = "kubernetes.io/h2c" // HTTP/2 without TLS
	AppProtocolWS  = "kubernetes.io/ws"  // WebSocket without TLS
	AppProtocolWSS = "kubernetes.io/wss" // WebSocket over TLS
)
