// Package recorder asks a real control plane for the answers that package
// recorded serves. The README beside each file gives its format.
//
// Recorders create and delete objects: give them a control plane of their own.
package recorder

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kuberules/kuberules/internal/cluster"
)

// object is untyped JSON, which keeps what a Go type would drop or add.
type object = map[string]any

// lookup returns the value at a path, or the zero value if there is none of that type.
func lookup[T any](o object, path ...string) T {
	value, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	typed, _ := value.(T)
	return typed
}

func nameOf(o object) string { return lookup[string](o, "metadata", "name") }

// await polls until done reports true or fails.
func await(what string, done func() (bool, error)) error {
	err := wait.PollUntilContextTimeout(context.Background(), 25*time.Millisecond, time.Minute, true,
		func(context.Context) (bool, error) { return done() })
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}

// release takes the finalizers off an object, if it exists.
func release(client *cluster.Client, path string) error {
	patch := object{"metadata": object{"finalizers": nil}}
	return cluster.Ignore(http.StatusNotFound, client.Call(http.MethodPatch, path, patch, nil))
}

// remove deletes an object, if it exists, whatever its finalizers.
func remove(client *cluster.Client, path string) error {
	if err := release(client, path); err != nil {
		return err
	}
	return cluster.Ignore(http.StatusNotFound, client.Call(http.MethodDelete, path, nil, nil))
}
