// Package discovery holds the rules and defaults of discovery.k8s.io.
package discovery
