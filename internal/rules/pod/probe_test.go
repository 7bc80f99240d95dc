package pod_test

import "testing"

func TestProbes(t *testing.T) {
	check(t, errorsOf, "1.37 H2CContainerProbe=true,GRPCContainerProbeTLS=true", []row{
		{"an action is needed", `containers: [{livenessProbe: {}}]`, "containers[0].livenessProbe Required"},
		{
			"only readiness asks for several successes",
			`containers: [{livenessProbe: {grpc: {port: 1}, successThreshold: 2}, readinessProbe: {grpc: {port: 1}, successThreshold: 2}}]`,
			"containers[0].livenessProbe.successThreshold Invalid",
		},
		{
			"a sleep ends within the grace period",
			`containers: [{lifecycle: {postStart: {sleep: {seconds: 30}}, preStop: {sleep: {seconds: 31}}}}]`,
			"containers[0].lifecycle.preStop.sleep Invalid",
		},
		{
			"HTTP2 has no TLS and no host",
			`containers: [{livenessProbe: {httpGet: {port: 1, protocol: HTTP2, scheme: HTTPS, host: a}}}]`,
			"containers[0].livenessProbe.httpGet.protocol Invalid, containers[0].livenessProbe.httpGet.host Invalid",
		},
		{"a mode is spelt exactly", `containers: [{livenessProbe: {grpc: {port: 1, mode: tls}}}]`, "containers[0].livenessProbe.grpc.mode NotSupported"},
	})
}
