// Package rbac holds the rules and defaults of rbac.authorization.k8s.io.
package rbac
