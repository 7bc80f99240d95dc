package recorder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

// AdmissionCase is a line of a file in testdata/admission.
type AdmissionCase struct {
	ID     string `json:"id"`
	Op     string `json:"op"`
	Server string `json:"server"`
	// Planted says that the server would not create Old, which therefore goes
	// straight into etcd.
	Planted bool            `json:"planted,omitempty"`
	Object  json.RawMessage `json:"object"`
	Old     object          `json:"old,omitempty"`
	Want    verdict         `json:"want"`
}

type verdict struct {
	Allowed   bool     `json:"allowed"`
	Malformed bool     `json:"malformed,omitempty"`
	Errors    []cause  `json:"errors,omitzero"`
	Warnings  []string `json:"warnings,omitzero"`
	Object    object   `json:"object,omitempty"`
}

type cause struct {
	Field string `json:"field"`
	Type  string `json:"type"`
}

// Admission records what the API server answers to dry runs.
type Admission struct {
	client     *controlplane.Client
	version    string
	namespaces map[string]bool
	stored     storedOld
}

// NewAdmission returns a recorder, which the caller closes.
func NewAdmission(client *controlplane.Client) (*Admission, error) {
	version, err := client.Version()
	if err != nil {
		return nil, err
	}
	return &Admission{client: client, version: version, namespaces: map[string]bool{}}, nil
}

func recordAdmissions(p *plane, cases []AdmissionCase) error {
	if err := p.start(); err != nil {
		return err
	}
	admission, err := NewAdmission(p.Client)
	if err != nil {
		return err
	}
	var errs []error
	for i, c := range cases {
		if cases[i], err = admission.Record(c); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", c.ID, err))
		}
	}
	return errors.Join(errs...)
}

// Record returns c with Server, Want and Old as the server has them. An answer
// that is no verdict on the object (404, 409, 500, ...) is an error.
func (a *Admission) Record(c AdmissionCase) (AdmissionCase, error) {
	var sent object
	if err := controlplane.Decode(c.Object, &sent); err != nil {
		return c, fmt.Errorf("object: %w", err)
	}
	var response controlplane.Response
	var err error
	switch c.Op {
	case "create":
		response, err = a.create(c, sent)
	case "update", "update-status":
		c.Old, response, err = a.update(c, sent)
	default:
		err = fmt.Errorf("op is %q, not create, update or update-status", c.Op)
	}
	if err != nil {
		return c, err
	}
	c.Server = a.version
	if c.Want, err = verdictOf(response); err != nil || !c.Want.Allowed {
		return c, err
	}
	c.Want.Object = portable(c.Want.Object, c.Old)
	if c.Op != "update-status" {
		dropDangling(c.Want.Object)
	}
	if name := nameOf(c.Want.Object); nameOf(sent) == "" {
		const suffix = "xxxxx"
		lookup[object](c.Want.Object, "metadata")["name"] = name[:max(0, len(name)-len(suffix))] + suffix
	}
	return c, nil
}

func (a *Admission) create(c AdmissionCase, sent object) (controlplane.Response, error) {
	if c.Planted || c.Old != nil {
		return controlplane.Response{}, errors.New("a create has no old object")
	}
	if err := a.Close(); err != nil {
		return controlplane.Response{}, err
	}
	collection, err := a.collection(sent)
	if err != nil {
		return controlplane.Response{}, err
	}
	return a.client.Do(http.MethodPost, collection+"?dryRun=All", c.Object)
}

// update returns the old object as stored, and the answer to replacing it.
func (a *Admission) update(c AdmissionCase, sent object) (old object, response controlplane.Response, err error) {
	switch {
	case lookup[string](sent, "metadata", "uid") != "", lookup[string](sent, "metadata", "resourceVersion") != "":
		return nil, response, errors.New("an update must be unconditional: no uid, no resourceVersion")
	case nameOf(c.Old) == "", nameOf(c.Old) != nameOf(sent):
		return nil, response, errors.New("an update needs an old object of the same name")
	}
	collection, err := a.collection(c.Old)
	if err != nil {
		return nil, response, err
	}
	path := collection + "/" + url.PathEscape(nameOf(c.Old))
	if err := a.store(c, collection, path); err != nil {
		return nil, response, err
	}
	target := path
	if c.Op == "update-status" {
		target += "/status"
	}
	err = await("the server to keep the status of old", func() (bool, error) {
		var current object
		if response, err = a.client.Do(http.MethodPut, target+"?dryRun=All", c.Object); err != nil {
			return false, err
		}
		if err := a.client.Get(path, &current); err != nil {
			return false, err
		}
		old = portable(current, c.Old)
		dropDangling(old)
		return a.keepConditions(path, current, c.Old)
	})
	return old, response, err
}

// collection returns the path that o is posted to, after creating its namespace.
func (a *Admission) collection(o object) (string, error) {
	root := "/apis/" + lookup[string](o, "apiVersion")
	if root == "/apis/v1" {
		root = "/api/v1"
	}
	var resource string
	switch kind := lookup[string](o, "kind"); kind {
	case "FlowSchema":
		return root + "/flowschemas", nil
	case "Endpoints":
		resource = "endpoints"
	case "StatefulSet":
		resource = "statefulsets"
	default:
		return "", fmt.Errorf("kind is %q, not Endpoints, StatefulSet or FlowSchema", kind)
	}
	namespace := lookup[string](o, "metadata", "namespace")
	if namespace == "" {
		return "", errors.New("the object must name its namespace")
	}
	if !a.namespaces[namespace] {
		if err := a.client.EnsureNamespace(namespace); err != nil {
			return "", err
		}
		a.namespaces[namespace] = true
	}
	return root + "/namespaces/" + namespace + "/" + resource, nil
}

func verdictOf(response controlplane.Response) (verdict, error) {
	v := verdict{Errors: []cause{}, Warnings: warningPaths(response.Warnings)}
	switch response.Code {
	case http.StatusBadRequest:
		return verdict{Malformed: true}, nil
	case http.StatusUnprocessableEntity:
		var status struct{ Details metav1.StatusDetails }
		err := json.Unmarshal(response.Body, &status)
		for _, c := range status.Details.Causes {
			v.Errors = append(v.Errors, cause{Field: c.Field, Type: string(c.Type)})
		}
		slices.SortFunc(v.Errors, func(a, b cause) int {
			return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Type, b.Type))
		})
		return v, err
	}
	if err := response.Err(); err != nil {
		return verdict{}, err
	}
	v.Allowed = true
	err := controlplane.Decode(response.Body, &v.Object)
	return v, err
}

var warningPath = regexp.MustCompile(`^(?:(?:unknown|duplicate) field "(.*)"$|([a-z]\w*(?:\.\w+|\[[^]]*\])*): )`)

// warningPaths returns, sorted, the field path that each warning starts with,
// or "" where it names none.
func warningPaths(warnings []string) []string {
	paths := []string{}
	for _, text := range warnings {
		if match := warningPath.FindStringSubmatch(text); match != nil {
			paths = append(paths, match[1]+match[2])
		} else if !strings.HasPrefix(text, "v1 Endpoints is deprecated") {
			paths = append(paths, "")
		}
	}
	slices.Sort(paths)
	return paths
}

// portable returns a copy of o without what only the server can know. The
// time of deletion becomes that of input, if it has one.
func portable(o, input object) object {
	o = runtime.DeepCopyJSON(o)
	metadata := lookup[object](o, "metadata")
	for _, key := range []string{"uid", "resourceVersion", "creationTimestamp", "managedFields"} {
		delete(metadata, key)
	}
	if deleted := deletionOf(input); deleted != "" {
		metadata["deletionTimestamp"] = deleted
	}
	return o
}

func deletionOf(o object) string { return lookup[string](o, "metadata", "deletionTimestamp") }
