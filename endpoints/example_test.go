package endpoints_test

import (
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/endpoints"
)

func ExampleEndpoints_Expand() {
	e := &endpoints.Endpoints{Subsets: []endpoints.Subset{{
		Addresses:         []endpoints.Address{{IP: "10.0.0.1"}},
		NotReadyAddresses: []endpoints.Address{{IP: "fd00::2"}},
		Ports:             []endpoints.Port{{Name: "http", Port: 80}, {Name: "dns", Port: 53, Protocol: endpoints.UDP}},
	}}}
	for t := range e.Expand() {
		fmt.Println(t.PortName, t.Protocol, t.AddrPort, t.Ready)
	}
	// Output:
	// http TCP 10.0.0.1:80 true
	// dns UDP 10.0.0.1:53 true
	// http TCP [fd00::2]:80 false
	// dns UDP [fd00::2]:53 false
}

func ExampleEndpoints_ByPortName() {
	e := &endpoints.Endpoints{Subsets: []endpoints.Subset{{
		Addresses: []endpoints.Address{{IP: "10.10.1.1"}, {IP: "10.10.2.2"}},
		Ports:     []endpoints.Port{{Name: "a", Port: 8675}, {Name: "b", Port: 309}},
	}}}
	view, err := e.ByPortName()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("a:", view["a"])
	fmt.Println("b:", view["b"])
	// Output:
	// a: [10.10.1.1:8675 10.10.2.2:8675]
	// b: [10.10.1.1:309 10.10.2.2:309]
}

func ExamplePack() {
	http := []endpoints.Port{{Name: "http", Port: 80}}
	packed := endpoints.Pack([]endpoints.Subset{
		{Addresses: []endpoints.Address{{IP: "10.0.0.2"}}, Ports: http},
		{Addresses: []endpoints.Address{{IP: "10.0.0.1"}, {IP: "10.0.0.2"}}, Ports: http},
	})
	for _, s := range packed {
		fmt.Println(s.Ports[0].Name, s.Ports[0].Protocol)
		for _, a := range s.Addresses {
			fmt.Println(a.IP)
		}
	}
	// Output:
	// http TCP
	// 10.0.0.1
	// 10.0.0.2
}

func ExampleEqual() {
	desired := []endpoints.Subset{
		{Addresses: []endpoints.Address{{IP: "10.0.0.2"}}, Ports: []endpoints.Port{{Port: 80}}},
		{Addresses: []endpoints.Address{{IP: "10.0.0.1"}}, Ports: []endpoints.Port{{Port: 80}}},
	}
	live := []endpoints.Subset{{
		Addresses: []endpoints.Address{{IP: "10.0.0.1"}, {IP: "10.0.0.2"}},
		Ports:     []endpoints.Port{{Port: 80, Protocol: endpoints.TCP}},
	}}
	fmt.Println(endpoints.Equal(desired, live))
	// Output: true
}

func ExampleDiff() {
	ports := []endpoints.Port{{Port: 80}}
	before := []endpoints.Subset{{Addresses: []endpoints.Address{{IP: "10.0.0.1"}, {IP: "10.0.0.2"}}, Ports: ports}}
	after := []endpoints.Subset{{
		Addresses:         []endpoints.Address{{IP: "10.0.0.3"}},
		NotReadyAddresses: []endpoints.Address{{IP: "10.0.0.2"}},
		Ports:             ports,
	}}
	changes, err := endpoints.Diff(before, after)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("added", changes.Added[0].AddrPort)
	fmt.Println("removed", changes.Removed[0].AddrPort)
	fmt.Println(changes.Readiness[0].AddrPort, "ready:", changes.Readiness[0].Ready)
	// Output:
	// added 10.0.0.3:80
	// removed 10.0.0.1:80
	// 10.0.0.2:80 ready: false
}

// The controller mirrors only the first 1000 of these addresses.
func ExampleMirror() {
	subset := endpoints.Subset{Ports: []endpoints.Port{{Port: 80}}}
	for i := range 1200 {
		subset.Addresses = append(subset.Addresses, endpoints.Address{IP: fmt.Sprintf("fd00::%x", i+1)})
	}
	e := &endpoints.Endpoints{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Subsets: []endpoints.Subset{subset}}
	for _, slice := range endpoints.Mirror(e) {
		fmt.Println(slice.GenerateName, slice.AddressType, len(slice.Endpoints))
	}
	// Output: web- IPv6 1000
}

func ExampleMirrorFor() {
	e := &endpoints.Endpoints{Subsets: []endpoints.Subset{{Addresses: []endpoints.Address{{IP: "FD00::0001"}}}}}
	for _, release := range []string{"1.32", "1.33"} {
		slices := endpoints.MirrorFor(cluster.MustParse(release), e)
		fmt.Println(release, slices[0].Endpoints[0].Addresses)
	}
	// Output:
	// 1.32 [FD00::0001]
	// 1.33 [fd00::1]
}

func ExampleEndpoints_ToSlices() {
	subset := endpoints.Subset{Ports: []endpoints.Port{{Port: 80}}}
	for i := range 1200 {
		subset.Addresses = append(subset.Addresses, endpoints.Address{IP: fmt.Sprintf("fd00::%x", i+1)})
	}
	e := &endpoints.Endpoints{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Subsets: []endpoints.Subset{subset}}
	slices, err := e.ToSlices("my-operator.example.com")
	if err != nil {
		log.Fatal(err)
	}
	for _, slice := range slices {
		fmt.Println(slice.Name, len(slice.Endpoints), slice.Labels[discoveryv1.LabelManagedBy])
	}
	// Output:
	// web-ipv6-0 1000 my-operator.example.com
	// web-ipv6-1 200 my-operator.example.com
}

func ExampleFromSlices() {
	port := int32(5432)
	e, err := endpoints.FromSlices([]discoveryv1.EndpointSlice{{
		ObjectMeta:  metav1.ObjectMeta{Labels: map[string]string{discoveryv1.LabelServiceName: "db"}},
		AddressType: discoveryv1.AddressTypeIPv4,
		Endpoints:   []discoveryv1.Endpoint{{Addresses: []string{"10.0.0.1"}}},
		Ports:       []discoveryv1.EndpointPort{{Port: &port}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	for t := range e.Expand() {
		fmt.Println(e.Name, t.AddrPort, t.Ready)
	}
	// Output: db 10.0.0.1:5432 true
}

func ExampleFromAPI() {
	fetched := &corev1.Endpoints{Subsets: []corev1.EndpointSubset{
		{Addresses: []corev1.EndpointAddress{{IP: "10.0.0.1"}}},
		{Addresses: []corev1.EndpointAddress{{IP: "10.0.0.2"}}},
	}}
	e := endpoints.FromAPI(fetched)
	e.Subsets = endpoints.Pack(e.Subsets)
	fmt.Println(len(fetched.Subsets), len(e.ToAPI().Subsets))
	// Output: 2 1
}

func ExampleAddToScheme() {
	scheme := runtime.NewScheme()
	if err := endpoints.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}
	list, err := scheme.New(corev1.SchemeGroupVersion.WithKind("EndpointsList"))
	fmt.Printf("%T %v\n", list, err)
	// Output: *endpoints.List <nil>
}
