package recorder

import (
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"reflect"
	"slices"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

// storedOld is the old object that the server holds now. It stays while cases
// in a row share it.
type storedOld struct {
	object  object
	planted bool
	undo    func() error // nil if there is nothing to remove
}

// Close removes the old object of the last update. The recorder stays usable.
func (a *Admission) Close() error {
	undo := a.stored.undo
	a.stored = storedOld{}
	if undo == nil {
		return nil
	}
	return undo()
}

// store brings the old object of c into being at path.
func (a *Admission) store(c AdmissionCase, collection, path string) error {
	if a.stored.planted == c.Planted && reflect.DeepEqual(a.stored.object, c.Old) {
		return nil
	}
	err := a.Close()
	switch {
	case err != nil:
	case c.Planted:
		err = a.plant(c.Old, path)
	case !mandatory(c.Old):
		err = a.post(c.Old, collection, path)
	}
	if err != nil {
		return errors.Join(err, a.Close())
	}
	a.stored.object, a.stored.planted = c.Old, c.Planted
	return nil
}

// mandatory reports whether o is one of the FlowSchemas that always exist.
func mandatory(o object) bool {
	return o["kind"] == "FlowSchema" && (nameOf(o) == "exempt" || nameOf(o) == "catch-all")
}

func (a *Admission) post(old object, collection, path string) error {
	var made object
	if err := a.client.Call(http.MethodPost, collection, old, &made); err != nil {
		return err
	}
	a.stored.undo = func() error { return remove(a.client, path) }
	if status, given := old["status"]; given && !reflect.DeepEqual(status, made["status"]) {
		if err := putStatus(a.client, path, made, status); err != nil {
			return err
		}
	}
	if deletionOf(old) == "" {
		return nil
	}
	return a.client.Call(http.MethodDelete, path, nil, nil) // its finalizers keep it
}

func putStatus(client *controlplane.Client, path string, o object, status any) error {
	o = portable(o, nil)
	o["status"] = status
	return client.Call(http.MethodPut, path+"/status", o, nil)
}

// plant writes old into etcd, as a more lenient release could have left it.
func (a *Admission) plant(old object, path string) error {
	// The server's cache answers this, and is what an update reads first.
	answers := func(code int) func() (bool, error) {
		return func() (bool, error) {
			response, err := a.client.Do(http.MethodGet, path+"?resourceVersion=0", nil)
			if err == nil && response.Code == http.StatusInternalServerError {
				err = response.Err()
			}
			return response.Code == code, err
		}
	}
	if mandatory(old) {
		return errors.New("the server rewrites exempt and catch-all, so they cannot be planted")
	}
	if err := await("the name of old to be free", answers(http.StatusNotFound)); err != nil {
		return err
	}
	planted := portable(old, nil)
	metadata := lookup[object](planted, "metadata")
	metadata["uid"] = "00000000-0000-4000-8000-000000000001"
	metadata["creationTimestamp"] = "2020-01-01T00:00:00Z"
	value, err := json.Marshal(planted)
	if err != nil {
		return err
	}
	key := etcdKey(old)
	if err := a.client.PutInEtcd(key, value); err != nil {
		return err
	}
	a.stored.undo = func() error {
		if err := a.client.DeleteFromEtcd(key); err != nil {
			return err
		}
		return await("the planted object to go", answers(http.StatusNotFound))
	}
	return await("the server to read the planted object", answers(http.StatusOK))
}

func etcdKey(o object) string {
	namespace := lookup[string](o, "metadata", "namespace")
	switch o["kind"] {
	case "Endpoints":
		return path.Join("/registry/services/endpoints", namespace, nameOf(o))
	case "StatefulSet":
		return path.Join("/registry/statefulsets", namespace, nameOf(o))
	default:
		return path.Join("/registry/flowschemas", nameOf(o))
	}
}

// keepConditions reports whether a FlowSchema still has the conditions of old,
// and otherwise puts them back. On 1.25, the server erases them when it first
// writes Dangling; once that is there, they stay.
func (a *Admission) keepConditions(path string, current, old object) (bool, error) {
	ours := ownConditions(old)
	if old["kind"] != "FlowSchema" || mandatory(old) || len(ours) == 0 || len(ownConditions(current)) > 0 {
		return true, nil
	}
	all := slices.Concat(lookup[[]any](current, "status", "conditions"), ours)
	return false, putStatus(a.client, path, current, object{"conditions": all})
}

// dropDangling removes the condition that a controller inside the server adds
// to a FlowSchema, some time after it is stored.
func dropDangling(o object) {
	if o["kind"] != "FlowSchema" {
		return
	}
	status := object{}
	if kept := ownConditions(o); len(kept) > 0 {
		status["conditions"] = kept
	}
	o["status"] = status
}

func ownConditions(o object) []any {
	return slices.DeleteFunc(slices.Clone(lookup[[]any](o, "status", "conditions")), func(condition any) bool {
		fields, _ := condition.(object)
		return fields["type"] == "Dangling"
	})
}
