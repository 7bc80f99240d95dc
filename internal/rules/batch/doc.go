// Package batch holds the rules and defaults of the API group batch.
package batch
