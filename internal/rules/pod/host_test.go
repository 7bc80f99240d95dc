package pod_test

import "testing"

func TestHostNamespaces(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"a user namespace shares nothing", `hostUsers: false, hostNetwork: true, hostPID: true`, "hostNetwork Forbidden, HostPID Forbidden"},
		{
			"on the node's network both ports are one",
			`hostNetwork: true, containers: [{ports: [{containerPort: 80, hostPort: 81}]}]`,
			"containers[0].ports[0].hostPort Invalid",
		},
		{"a host process needs that network", `securityContext: {windowsOptions: {hostProcess: true}}`, "hostNetwork Invalid"},
		{"processes are shared one way", `hostPID: true, shareProcessNamespace: true`, "securityContext.shareProcessNamespace Invalid"},
	})
}

func TestLaterHostNamespaces(t *testing.T) {
	check(t, errorsOf, "1.37 UserNamespacesHostNetworkSupport=true", []row{
		{"the gate allows the network", `hostUsers: false, hostNetwork: true`, ""},
		{"the path is mended", `hostPID: true, shareProcessNamespace: true`, "shareProcessNamespace Invalid"},
	})
}
