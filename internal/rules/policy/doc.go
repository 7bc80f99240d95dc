// Package policy holds the rules and defaults of the API group policy.
package policy
