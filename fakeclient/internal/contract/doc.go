// Package contract has only tests: one set of expectations that every fake must
// meet and, when KUBERULES_SERVER is set, a real API server too.
package contract
