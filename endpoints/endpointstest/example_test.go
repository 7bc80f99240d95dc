package endpointstest_test

import (
	"fmt"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
)

func ExampleEndpoints() {
	// Inside rapid.Check, write endpointstest.Endpoints().Draw(t, "e").
	e := endpointstest.Endpoints().Example(1)
	fmt.Println(e.Kind, endpoints.Equal(e.Subsets, endpoints.Pack(e.Subsets)))
	// Output: Endpoints true
}

func ExampleCmpOptions() {
	targets := func(ip string) []endpoints.Target {
		e := endpoints.Endpoints{Subsets: []endpoints.Subset{{
			Addresses: []endpoints.Address{{IP: ip}},
			Ports:     []endpoints.Port{{Port: 80}},
		}}}
		return slices.Collect(e.Expand())
	}
	fmt.Println(cmp.Equal(targets("fd00::1"), targets("FD00::0001"), endpointstest.CmpOptions()))
	// Output: true
}
