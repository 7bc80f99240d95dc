package meta

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

// nameSuffix stands in for the five random characters of a generated name.
const nameSuffix = "xxxxx"

// Name returns the name that the server would give a new object.
func Name(m *metav1.ObjectMeta) string {
	if m.Name != "" || m.GenerateName == "" {
		return m.Name
	}
	return m.GenerateName[:min(len(m.GenerateName), names.MaxLabel-len(nameSuffix))] + nameSuffix
}

// NameField returns the step to the field that [Name] comes from.
func NameField(m *metav1.ObjectMeta) report.Oddity {
	if m.Name == "" && m.GenerateName != "" {
		return report.GeneratedName
	}
	return ".name"
}

// Created returns m as the server has it when it validates a new object. The
// result shares maps and slices with m.
func Created(m metav1.ObjectMeta) metav1.ObjectMeta {
	m.Name = Name(&m)
	m.UID, m.ResourceVersion = "", ""
	m.SetSelfLink("")
	m.CreationTimestamp, m.DeletionTimestamp, m.DeletionGracePeriodSeconds = metav1.Time{}, nil, nil
	m.OwnerReferences = DistinctOwners(m.OwnerReferences)
	return m
}

// Updated returns m as the server has it when it validates an update of old:
// what a client cannot change, or need not repeat, comes from old. The result
// shares maps, slices and pointers with both.
func Updated(m metav1.ObjectMeta, old *metav1.ObjectMeta) metav1.ObjectMeta {
	m.Generation = old.Generation
	m.CreationTimestamp = old.CreationTimestamp
	if m.UID == "" {
		m.UID = old.UID
	}
	if m.ResourceVersion == "" {
		m.ResourceVersion = old.ResourceVersion
	}
	if !old.DeletionTimestamp.IsZero() {
		m.DeletionTimestamp = old.DeletionTimestamp
	}
	if m.DeletionGracePeriodSeconds == nil {
		m.DeletionGracePeriodSeconds = old.DeletionGracePeriodSeconds
	}
	if len(m.ManagedFields) == 0 {
		m.ManagedFields = old.ManagedFields
	}
	m.OwnerReferences = DistinctOwners(m.OwnerReferences)
	return m
}

// DistinctOwners returns owners without exact repeats. It does not change its
// argument, and returns it if there can be none.
func DistinctOwners(owners []metav1.OwnerReference) []metav1.OwnerReference {
	if len(owners) < 2 {
		return owners
	}
	isRepeat := ownerRepeats()
	return slices.DeleteFunc(slices.Clone(owners), isRepeat)
}

// ownerRepeats returns a function that reports whether it has been given the
// same reference before.
func ownerRepeats() func(metav1.OwnerReference) bool {
	type flag struct{ set, value bool }
	type identity struct {
		apiVersion, kind, name, uid string
		controller, blocks          flag
	}
	seen := map[identity]bool{}
	return func(o metav1.OwnerReference) bool {
		id := identity{
			o.APIVersion, o.Kind, o.Name, string(o.UID),
			flag{o.Controller != nil, ptr.Deref(o.Controller, false)},
			flag{o.BlockOwnerDeletion != nil, ptr.Deref(o.BlockOwnerDeletion, false)},
		}
		repeat := seen[id]
		seen[id] = true
		return repeat
	}
}

// Of returns the metadata of a typed object.
func Of(obj metav1.ObjectMetaAccessor) *metav1.ObjectMeta {
	return obj.GetObjectMeta().(*metav1.ObjectMeta)
}
