// Package networking holds the rules and defaults of networking.k8s.io.
package networking
