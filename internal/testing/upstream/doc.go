// Package upstream tests and measures kuberules against Kubernetes' own code,
// which it treats as a black box. It is a module of its own, so that the library's
// users never see k8s.io/kubernetes and its replace lines.
package upstream
