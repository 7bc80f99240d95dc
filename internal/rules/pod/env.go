package pod

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

func (k *checker) env(p *report.Path, variables []corev1.EnvVar) {
	for i := range variables {
		variable, p := &variables[i], p.Index(i)
		if k.Present(p.Child("name"), variable.Name, "the variable a name") {
			k.envName(p.Child("name"), variable.Name)
		}
		if variable.ValueFrom != nil {
			k.valueFrom(p.Child("valueFrom"), variable)
		}
	}
}

// envName takes any printable ASCII but "=", or without the gate only what a shell would.
func (k *checker) envName(p *report.Path, name string) {
	if k.EnvName(p, name); k.On(feature.RelaxedEnvironmentVariableValidation) || !names.IsEnvName(name) {
		return
	}
	reasons := validation.IsEnvVarName(name)
	if len(reasons) > 0 && k.refuses(relaxedEnvName) {
		k.Reasons(p, name, reasons)
	}
	if len(reasons) > 0 && k.reviewing {
		if k.oldReview.relaxedNames == nil {
			k.oldReview.relaxedNames = sets.New[string]()
		}
		k.oldReview.relaxedNames.Insert(name)
	}
}

// forgetUnusedRelaxedNames ends the legacy of relaxed names once an update keeps none of them.
func (k *checker) forgetUnusedRelaxedNames() {
	if !k.keeps(relaxedEnvName) {
		return
	}
	old := k.oldReview.relaxedNames
	for _, c := range containers(k.spec) {
		if slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return old.Has(v.Name) }) ||
			slices.ContainsFunc(c.EnvFrom, func(s corev1.EnvFromSource) bool { return old.Has(s.Prefix) }) {
			return
		}
	}
	k.oldReview.kept &^= relaxedEnvName
}

func (k *checker) valueFrom(p *report.Path, variable *corev1.EnvVar) {
	from := variable.ValueFrom
	if ref := from.FieldRef; ref != nil {
		k.fieldRef(p.Child("fieldRef"), ref, inEnv)
	}
	if ref := from.ResourceFieldRef; ref != nil {
		k.resourceFieldRef(p.Child("resourceFieldRef"), ref, inEnv)
	}
	if ref := from.ConfigMapKeyRef; ref != nil {
		k.keyRef(p.Child("configMapKeyRef"), ref.Name, ref.Key)
	}
	if ref := from.SecretKeyRef; ref != nil {
		k.keyRef(p.Child("secretKeyRef"), ref.Name, ref.Key)
	}
	if ref := from.FileKeyRef; ref != nil {
		k.fileKeyRef(p.Child("fileKeyRef"), ref)
	}

	sources := []member{
		{"fieldRef", from.FieldRef != nil}, {"resourceFieldRef", from.ResourceFieldRef != nil},
		{"configMapKeyRef", from.ConfigMapKeyRef != nil}, {"secretKeyRef", from.SecretKeyRef != nil}, {"fileKeyRef", from.FileKeyRef != nil},
	}
	switch count := countSet(sources...); {
	case count == 0:
		k.Invalid(p, "", "the variable %q has no source here: add one, such as secretKeyRef, or remove valueFrom", variable.Name)
	case count > 1:
		k.Invalid(p, "", "the variable %q reads from %s: keep one, and remove the rest", variable.Name, setNames(sources...))
	case variable.Value != "":
		k.Invalid(p, "", "value is set already: keep only one of the two")
	}
}

func (k *checker) keyRef(p *report.Path, name, key string) {
	k.DNSSubdomain(p.Child("name"), name)
	if k.Present(p.Child("key"), key, "the key to read") {
		k.ConfigKey(p.Child("key"), key)
	}
}

func (k *checker) envFrom(p *report.Path, sources []corev1.EnvFromSource) {
	for i, source := range sources {
		if source.Prefix != "" {
			k.envName(p.Index(i).Child("prefix"), source.Prefix)
		}
		if ref := source.ConfigMapRef; ref != nil {
			k.envSourceName(p.Index(i).Child("configMapRef").Child("name"), ref.Name)
		}
		if ref := source.SecretRef; ref != nil {
			k.envSourceName(p.Index(i).Child("secretRef").Child("name"), ref.Name)
		}
		switch p := p.OddIndex(report.NoIndex, i); {
		case source.ConfigMapRef == nil && source.SecretRef == nil:
			k.Invalid(p, "", "entry %d reads from nothing: give it a configMapRef or a secretRef, or remove it", i)
		case source.ConfigMapRef != nil && source.SecretRef != nil:
			k.Invalid(p, "", "entry %d reads both the ConfigMap %q and the Secret %q: move one to an entry of its own", i, source.ConfigMapRef.Name, source.SecretRef.Name)
		}
	}
}

// envSourceName lets a final dash pass, as the server does: it checks the name
// as if it were a generateName.
func (k *checker) envSourceName(p *report.Path, name string) {
	if k.Present(p, name, "the name of the object to read") && !names.IsDNSSubdomain(name) {
		k.Reasons(p, name, apivalidation.NameIsDNSSubdomain(name, true))
	}
}

func (k *checker) fileKeyRef(p *report.Path, ref *corev1.FileKeySelector) {
	if k.Present(p.Child("key"), ref.Key, "the key to read") {
		k.EnvName(p.Child("key"), ref.Key)
	}
	k.RequiredDNSLabel(p.Child("volumeName"), ref.VolumeName, "the name of a volume")
	if isEmptyDir, exists := k.emptyDirs()[ref.VolumeName]; !exists {
		k.NotFound(p.Child("volumeName"), ref.VolumeName, "name an emptyDir volume")
	} else if !isEmptyDir {
		k.Invalid(p.Child("volumeName"), ref.VolumeName, "name an emptyDir volume")
	}
	if k.Present(p.Child("path"), ref.Path, "the file's path in the volume") {
		k.noDotDot(p.Child("path"), ref.Path)
	}
}

// emptyDirs says of each volume, valid or not, whether it is an emptyDir.
func (k *checker) emptyDirs() map[string]bool {
	if k.isEmptyDir == nil {
		k.isEmptyDir = map[string]bool{}
		for i := range k.spec.Volumes {
			v := &k.spec.Volumes[i]
			k.isEmptyDir[v.Name] = v.EmptyDir != nil || v.VolumeSource == corev1.VolumeSource{}
		}
		for i := range k.claims {
			k.isEmptyDir[k.claims[i].Name] = false
		}
	}
	return k.isEmptyDir
}
