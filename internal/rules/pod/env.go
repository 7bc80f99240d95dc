package pod

import (
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/kuberules/kuberules/internal/names"
	"github.com/kuberules/kuberules/internal/report"
)

func (k *Checker) env(p *report.Path, variables []corev1.EnvVar) {
	for i := range variables {
		variable, p := &variables[i], p.Index(i)
		if k.Present(p.Child("name"), variable.Name, "the variable a name") {
			k.EnvName(p.Child("name"), variable.Name)
		}
		if variable.ValueFrom != nil {
			k.valueFrom(p.Child("valueFrom"), variable)
		}
	}
}

func (k *Checker) valueFrom(p *report.Path, variable *corev1.EnvVar) {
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

	sources := countSet(from.FieldRef != nil, from.ResourceFieldRef != nil,
		from.ConfigMapKeyRef != nil, from.SecretKeyRef != nil, from.FileKeyRef != nil)
	switch {
	case sources != 1:
		k.Invalid(p, "", "give exactly one of fieldRef, resourceFieldRef, configMapKeyRef or secretKeyRef")
	case variable.Value != "":
		k.Invalid(p, "", "value is set already: keep only one of the two")
	}
}

func (k *Checker) keyRef(p *report.Path, name, key string) {
	k.DNSSubdomain(p.Child("name"), name)
	if k.Present(p.Child("key"), key, "the key to read") {
		k.ConfigKey(p.Child("key"), key)
	}
}

func (k *Checker) envFrom(p *report.Path, sources []corev1.EnvFromSource) {
	for i, source := range sources {
		if source.Prefix != "" {
			k.EnvName(p.Index(i).Child("prefix"), source.Prefix)
		}
		if ref := source.ConfigMapRef; ref != nil {
			k.envSourceName(p.Index(i).Child("configMapRef").Child("name"), ref.Name)
		}
		if ref := source.SecretRef; ref != nil {
			k.envSourceName(p.Index(i).Child("secretRef").Child("name"), ref.Name)
		}
		if (source.ConfigMapRef == nil) == (source.SecretRef == nil) {
			k.Invalid(p.OddIndex(report.NoIndex, i), "", "give exactly one of configMapRef or secretRef")
		}
	}
}

// envSourceName lets a final dash pass, as the server does: it checks the name
// as if it were a generateName.
func (k *Checker) envSourceName(p *report.Path, name string) {
	if k.Present(p, name, "the name of the object to read") && !names.IsDNSSubdomain(name) {
		k.Reasons(p, name, apivalidation.NameIsDNSSubdomain(name, true))
	}
}
