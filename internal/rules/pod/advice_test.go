package pod_test

import "testing"

func TestPortNameAdvice(t *testing.T) {
	check(t, adviceOf, "1.34", []row{
		{"a declared name", `containers: [{ports: [{name: web, containerPort: 80}], livenessProbe: {httpGet: {port: web}}}]`, ""},
		{"a number needs no port", `containers: [{livenessProbe: {tcpSocket: {port: 80}}}]`, ""},
		{
			"another container's name does not count",
			`containers: [{ports: [{name: web, containerPort: 80}]}, {readinessProbe: {tcpSocket: {port: web}}}]`,
			"containers[1].readinessProbe.tcpSocket.port unknown-port-name",
		},
		{
			"hooks look names up too",
			`containers: [{lifecycle: {preStop: {httpGet: {port: web}}}}]`,
			"containers[0].lifecycle.preStop.httpGet.port unknown-port-name",
		},
		{"a number in quotes is an error already", `containers: [{startupProbe: {httpGet: {port: "80"}}}]`, ""},
	})
}

func TestRootAdvice(t *testing.T) {
	check(t, adviceOf, "1.34", []row{
		{"root alone is allowed", `securityContext: {runAsUser: 0}`, ""},
		{
			"the pod's user is blamed once",
			`securityContext: {runAsUser: 0, runAsNonRoot: true}, containers: [{}, {}]`,
			"securityContext.runAsUser root-under-non-root",
		},
		{
			"an init container inherits the ban",
			`securityContext: {runAsNonRoot: true}, initContainers: [{securityContext: {runAsUser: 0}}]`,
			"initContainers[0].securityContext.runAsUser root-under-non-root",
		},
		{"unless it lifts it", `securityContext: {runAsNonRoot: true}, initContainers: [{securityContext: {runAsUser: 0, runAsNonRoot: false}}]`, ""},
		{
			"a container's user overrides the pod's",
			`securityContext: {runAsUser: 0, runAsNonRoot: true}, containers: [{securityContext: {runAsUser: 1}}]`,
			"",
		},
	})
}

func TestEphemeralClaimAdvice(t *testing.T) {
	check(t, adviceOf, "1.34", []row{
		{
			"an empty class",
			`volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: ""}}}}]`,
			"volumes[0].ephemeral.volumeClaimTemplate.spec.storageClassName empty-storage-class",
		},
	})
}
