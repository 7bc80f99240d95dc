// Package kuberules gives the cluster's answer without a cluster.
package kuberules

//go:generate go run k8s.io/code-generator/cmd/deepcopy-gen@v0.34.3 --output-file zz_generated.deepcopy.go ./endpoints ./flowschema ./statefulset
