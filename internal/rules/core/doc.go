// Package core holds the rules and defaults of the core API group.
package core
