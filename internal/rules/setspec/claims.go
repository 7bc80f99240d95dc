package setspec

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// UsedTemplates returns the claim templates that the controller makes claims of: the last
// of each name, sorted by name. They point into templates.
func UsedTemplates(templates []corev1.PersistentVolumeClaim) []*corev1.PersistentVolumeClaim {
	byName := map[string]*corev1.PersistentVolumeClaim{}
	for i := range templates {
		byName[templates[i].Name] = &templates[i]
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *corev1.PersistentVolumeClaim) int { return strings.Compare(a.Name, b.Name) })
}

// OutlivesSet reports whether the claims of a template ignore the retention policy, as they have owners of their own.
func OutlivesSet(template *corev1.PersistentVolumeClaim) bool {
	return len(template.OwnerReferences) > 0
}
