package effect

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/diff"
	"github.com/kuberules/kuberules/internal/kinds"
)

// Fields lists where two stored objects of one kind differ, in what an author decides.
func Fields(before, after kinds.Object) []diff.Change {
	var differ diff.Differ
	diff.Compare(&differ, field.NewPath("metadata"), clientMetadata(before), clientMetadata(after))
	if compare := after.Kind.Rules.Compare; compare != nil {
		compare(&differ, after.Typed, before.Typed)
	} else {
		differ.CompareContent(before.Typed, after.Typed)
	}
	differ.CompareNewer("spec", before.Newer, after.Newer)
	redact(differ.Changes, after.Kind.Rules.Confidential)
	return differ.Changes
}

func clientMetadata(o kinds.Object) metav1.ObjectMeta {
	obj, annotations := o.Typed, o.Typed.GetAnnotations()
	if counter := o.Kind.Rules.Counter; counter != "" {
		annotations = maps.Clone(annotations)
		delete(annotations, counter)
	}
	return metav1.ObjectMeta{
		Name: obj.GetName(), Labels: obj.GetLabels(), Annotations: annotations,
		OwnerReferences: obj.GetOwnerReferences(), Finalizers: obj.GetFinalizers(),
	}
}

// redact replaces the values of confidential fields, and of the annotations, to which tools copy them.
func redact(fields []diff.Change, confidential []string) {
	if len(confidential) == 0 {
		return
	}
	paths := append([]string{"metadata.annotations"}, confidential...)
	for i := range fields {
		change := &fields[i]
		if !slices.ContainsFunc(paths, change.Within) {
			continue
		}
		if change.Old != "" {
			change.Old = `"(old value, hidden)"`
		}
		if change.New != "" {
			change.New = `"(new value, hidden)"`
		}
	}
}
