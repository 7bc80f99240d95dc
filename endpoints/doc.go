// Package endpoints holds the type and its algorithms.
package endpoints
