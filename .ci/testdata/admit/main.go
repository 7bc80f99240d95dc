// Admit does the library's main job, as an outside importer: a manifest goes in,
// and the server's verdict and stored object come out.
package main

import (
	"fmt"
	"log"
	"strings"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/manifest"
	"github.com/kuberules/kuberules/statefulset"
)

const file = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: db}
subsets: [{addresses: [{ip: 127.0.0.1}], ports: [{port: 5432}]}]
`

func main() {
	for doc, err := range manifest.Read(strings.NewReader(file)) {
		if err != nil {
			log.Fatal(err)
		}
		result, _ := admission.Create(doc.Object)
		if set, ok := result.Object.(*statefulset.StatefulSet); ok {
			fmt.Println("stored:", *set.Spec.Replicas, set.Spec.PodManagementPolicy)
		}
		for _, e := range result.Errors {
			fmt.Println("refused:", e.Field)
		}
	}
}
