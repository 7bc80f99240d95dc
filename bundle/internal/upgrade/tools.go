package upgrade

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// Tool is a program that sends manifests to a cluster.
type Tool struct {
	// Name is what a user chooses it by, and Title what messages call it.
	Name, Title string
	// ServerSide is set for a server-side apply. The other tools create an object, and
	// update it by a three-way patch.
	ServerSide bool
	// NonForcingManager is the field manager of a server-side apply that does not force conflicts.
	NonForcingManager string
	// KeepsCopy is set if the tool stores the manifest in an annotation of the object.
	KeepsCopy bool
	// Helm is set if the tool runs Helm's hooks.
	Helm bool
}

// Tools returns the tools that are known.
func Tools() []Tool {
	return []Tool{
		{Name: "kubectl", Title: "kubectl apply", KeepsCopy: true},
		{Name: "helm3", Title: "Helm 3", Helm: true},
		{Name: "helm4", Title: "Helm 4", Helm: true, ServerSide: true, NonForcingManager: "helm"},
		{Name: "server-side", Title: "a server-side apply", ServerSide: true},
	}
}

// CreatesOnly reports whether the tool fails where an object that it takes for new exists already.
func (t Tool) CreatesOnly() bool { return t.Helm && !t.ServerSide }

// Fault is a reason why a tool cannot send an object, or sends it wrongly.
type Fault struct{ Field, Message string }

// Manifest is an object as it is written, and the lists of its kind.
type Manifest struct {
	JSON      []byte
	Namespace string
	Lists     Lists
}

// Faults returns, for each of the tools, what keeps it from sending m to any cluster.
func (m Manifest) Faults(tools []Tool) [][]Fault {
	faults := make([][]Fault, len(tools))
	var repeats []Fault
	walked := false
	for i, tool := range tools {
		switch {
		case tool.KeepsCopy:
			faults[i] = m.copyTooLarge()
		case tool.ServerSide:
			if !walked {
				repeats, walked = m.Lists.repeats(m.JSON), true
			}
			faults[i] = repeats
		}
	}
	return faults
}

// copyTooLarge counts as kubectl writes its copy: with the namespace, with annotations even if there are none, and with a newline.
func (m Manifest) copyTooLarge() []Fault {
	const limit = apivalidation.TotalAnnotationSizeLimitB
	// JSON may spell a byte with six, and an annotation counts once more for itself.
	const mostGrowth = 8
	var obj unstructured.Unstructured
	if len(m.JSON) < limit/mostGrowth || json.Unmarshal(m.JSON, &obj.Object) != nil {
		return nil
	}
	annotations := map[string]string{}
	size := len(corev1.LastAppliedConfigAnnotation) + len("\n")
	for key, value := range rawjson.Of(m.JSON).Get("metadata").Get("annotations").Members() {
		if !key.Is(corev1.LastAppliedConfigAnnotation) {
			annotations[key.Text()] = value.Text()
			size += len(key.Text()) + len(value.Text())
		}
	}
	obj.SetAnnotations(annotations)
	obj.SetNamespace(m.Namespace)
	text, _ := json.Marshal(obj.Object) // it has been JSON
	if size += len(text); size <= limit {
		return nil
	}
	message := fmt.Sprintf("with the copy of the object that kubectl keeps there, the annotations have %d bytes, and the server takes %d: apply it with --server-side", size, limit)
	return []Fault{{"metadata.annotations", message}}
}
