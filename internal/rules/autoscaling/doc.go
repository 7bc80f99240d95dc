// Package autoscaling holds the rules and defaults of the API group autoscaling.
package autoscaling
