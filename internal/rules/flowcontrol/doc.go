// Package flowcontrol holds the rules and defaults of flowcontrol.apiserver.k8s.io.
package flowcontrol
