package pod_test

import "testing"

func TestStopSignals(t *testing.T) {
	check(t, errorsOf, "1.34 ContainerStopSignals=true", []row{
		{"the system must be known", `containers: [{lifecycle: {stopSignal: SIGTERM}}]`, "containers[0].lifecycle.stopSignal Forbidden"},
		{
			"Windows has two",
			`os: {name: windows}, containers: [{lifecycle: {stopSignal: SIGKILL}}, {lifecycle: {stopSignal: SIGHUP}}]`,
			"containers[1].lifecycle.stopSignal NotSupported",
		},
		{
			"the last real-time signals",
			`os: {name: linux}, containers: [{lifecycle: {stopSignal: SIGRTMIN+15}}, {lifecycle: {stopSignal: SIGRTMAX-14}}, {lifecycle: {stopSignal: SIGRTMAX-15}}]`,
			"containers[2].lifecycle.stopSignal NotSupported",
		},
	})
}
