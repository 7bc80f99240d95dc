// Package flowschema holds the type and its algorithms.
package flowschema
