package pod

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
)

// exposure says where the downward API puts a value.
type exposure bool

const (
	inEnv    exposure = false
	inVolume exposure = true
)

// fieldPaths returns the fields of a pod that can be exposed.
func (e exposure) fieldPaths() []string {
	if e == inVolume {
		return []string{"metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"}
	}
	return []string{
		"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
		"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	}
}

func (k *checker) fieldRef(p *report.Path, ref *corev1.ObjectFieldSelector, where exposure) {
	fieldPath := p.Child("fieldPath")
	if !k.Present(fieldPath, ref.FieldPath, "the field of the pod to expose") {
		return
	}
	if ref.APIVersion != "" && ref.APIVersion != "v1" {
		k.Invalid(fieldPath, ref.FieldPath, `the apiVersion beside it is %q: use "v1"`, ref.APIVersion)
		return
	}

	name := ref.FieldPath
	if name == "spec.host" { // an old name that still works
		name = "spec.nodeName"
	}
	if key, ok := subscript(name, "metadata.labels['"); ok {
		k.QualifiedName(p.OddKey(report.NoField, "fieldPath"), key)
	} else if key, ok := subscript(name, "metadata.annotations['"); ok {
		k.QualifiedName(p.OddKey(report.NoField, "fieldPath"), strings.ToLower(key))
	} else if !slices.Contains(where.fieldPaths(), name) {
		const advice = "use %s, or one key of the labels or annotations, as in metadata.labels['app']"
		if isSelectableField(name) {
			k.Unsupported(fieldPath, ref.FieldPath, advice, report.Choices(where.fieldPaths()...))
		} else {
			k.Invalid(fieldPath, ref.FieldPath, advice, report.Choices(where.fieldPaths()...))
		}
	}
}

func subscript(fieldPath, prefix string) (key string, ok bool) {
	if key, ok = strings.CutPrefix(fieldPath, prefix); ok {
		return strings.CutSuffix(key, "']")
	}
	return "", false
}

// isSelectableField reports whether the server knows the field at all.
func isSelectableField(name string) bool {
	return slices.Contains(inEnv.fieldPaths(), name) || slices.Contains(inVolume.fieldPaths(), name) ||
		name == "spec.restartPolicy" || name == "spec.schedulerName" || name == "status.phase"
}

func (k *checker) resourceFieldRef(p *report.Path, ref *corev1.ResourceFieldSelector, where exposure) {
	list, name, _ := strings.Cut(ref.Resource, ".")
	inBytes := name == "memory" || name == "ephemeral-storage" || IsHugePages(corev1.ResourceName(name))
	known := (list == "limits" || list == "requests") && (name == "cpu" || inBytes)

	switch {
	case where == inVolume && ref.ContainerName == "":
		k.Required(p.Child("containerName"), "a volume belongs to no container: name one")
	case ref.Resource == "":
		k.Required(p.Child("resource"), `give the resource to expose, such as "limits.cpu"`)
	case !known:
		k.Unsupported(p.Child("resource"), ref.Resource, `use "limits." or "requests." and then cpu, memory, ephemeral-storage or hugepages-<size>`)
	}

	if !known || ref.Divisor.IsZero() {
		return
	}
	units := []string{"1m", "1"}
	if inBytes {
		units = []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
	}
	if divisor := ref.Divisor; !slices.Contains(units, divisor.String()) { // String writes to its receiver
		k.Invalid(p.Child("divisor"), divisor.String(), "use %s", report.Choices(units...))
	}
}

func (k *checker) downwardFile(p *report.Path, file *corev1.DownwardAPIVolumeFile) {
	k.filePath(p.Child("path"), file.Path)
	k.fileMode(p.Child("mode"), file.Mode)
	k.fileOwner(p.Child("user"))
	switch {
	case file.FieldRef != nil:
		k.fieldRef(p.Child("fieldRef"), file.FieldRef, inVolume)
		if file.ResourceFieldRef != nil {
			k.Invalid(p, file.Path, "give fieldRef or resourceFieldRef, not both")
		}
	case file.ResourceFieldRef != nil:
		k.resourceFieldRef(p.Child("resourceFieldRef"), file.ResourceFieldRef, inVolume)
	default:
		k.Required(p, "give fieldRef or resourceFieldRef")
	}
}
