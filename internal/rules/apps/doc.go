// Package apps holds the rules and defaults of the API group apps.
package apps
