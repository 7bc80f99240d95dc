// Package live holds the tests that need a running API server. They skip
// unless KUBERULES_SERVER is the URL of one that tools/control-plane started
// with its defaults: 1.34.3, MaxUnavailableStatefulSet on, no controllers.
package live
