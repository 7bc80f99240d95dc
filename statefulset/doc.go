// Package statefulset holds the type and its algorithms.
package statefulset
