package manifest_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/manifest"
	"github.com/kuberules/kuberules/statefulset"
)

// Check every object of an install against one release, and say where each fault stands.
func ExampleReader_Read() {
	file := strings.NewReader(`---
# Source: web/templates/service.yaml
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports:
  - port: 80000
    targetPort: 8080
    protocoll: TCP
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: backup}
`)
	release := cluster.MustParse("1.37")
	reader := manifest.Reader{Cluster: release, AllKinds: true}
	for doc, err := range reader.Read(file) {
		if err != nil {
			fmt.Println(err)
			continue
		}
		if doc.Typed() == nil {
			continue // A custom resource, or a built-in kind that is not judged.
		}
		for _, path := range doc.Unknown {
			fmt.Printf("%v (%s): %s: unknown or repeated\n", doc.Position(path), doc.Template(), path)
		}
		result, _ := admission.Create(doc.Unstructured(), admission.For(release))
		for _, e := range result.Errors {
			fmt.Printf("%v (%s): %s: %v\n", doc.Position(e.Field), doc.Template(), e.Field, e.Type)
		}
	}
	// Output:
	// 10:5 (web/templates/service.yaml): spec.ports[0].protocoll: unknown or repeated
	// 8:5 (web/templates/service.yaml): spec.ports[0].port: Invalid value
	// line 12, column 1: apiVersion: CronJob was removed from batch/v1beta1 in 1.25: use batch/v1
}

func ExampleRead() {
	file := strings.NewReader(`apiVersion: v1
kind: Service
metadata: {name: db}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: "3"
---
apiVersion: v1
kind: Endpoints
metadata: {name: db}
subsets:
- address: []
`)
	for doc, err := range manifest.Read(file) {
		var bad *manifest.Error
		switch {
		case errors.As(err, &bad):
			fmt.Printf("%v: %s/%s: %s: %v\n", bad.Position, doc.Kind, doc.Name, bad.Field, bad.Err)
		case doc.Object == nil:
			fmt.Printf("%v: %s/%s: skipped\n", doc.Position(""), doc.Kind, doc.Name)
		}
		for _, path := range doc.Unknown {
			fmt.Printf("%v: %s/%s: %s: unknown or repeated\n", doc.Position(path), doc.Kind, doc.Name, path)
		}
	}
	// Output:
	// 1:1: Service/db: skipped
	// 9:3: StatefulSet/db: spec.replicas: expected a 32-bit integer, found the string "3": remove the quotes
	// 15:3: Endpoints/db: subsets[0].address: unknown or repeated
}

func ExampleDecode() {
	doc, err := manifest.Decode([]byte(`{"apiVersion": "apps/v1", "kind": "StatefulSet", "spec": {"replicas": 3, "Replicas": 5}}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	if set, ok := doc.Object.(*statefulset.StatefulSet); ok {
		fmt.Println(*set.Spec.Replicas, doc.Unknown)
	}
	// Output: 3 [spec.Replicas]
}

func ExampleDocument_Unstructured() {
	doc, err := manifest.Decode([]byte(`apiVersion: example.com/v1
kind: Database
spec: {replicas: 3, backup: yes}
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(doc.Object, doc.Unstructured().Object["spec"])
	// Output: <nil> map[backup:true replicas:3]
}

func ExampleDocument_Position() {
	doc, err := manifest.Decode([]byte(`apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/name: db
spec:
  replicas: 3
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(doc.Position("metadata.labels[app.kubernetes.io/name]"))
	fmt.Println(doc.Position("spec.selector")) // Not in the file, so that of spec.
	// Output:
	// 5:5
	// 6:1
}
