package statefulset

import (
	"fmt"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kuberules/kuberules/internal/rules/setspec"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// ClaimNames returns "<template>-<pod>" for each claim template, in the order of
// the templates' names; nil if there are none.
func (s *StatefulSet) ClaimNames(ordinal int32) ([]string, error) {
	pod, err := s.PodName(ordinal)
	if err != nil {
		return nil, err
	}
	templates, err := s.claimTemplates()
	return lists.Map(templates, func(t claimTemplate) string { return t.nameFor(pod) }), err
}

// ClaimsFor returns the claims that the controller keeps for an ordinal, in the
// order of [StatefulSet.ClaimNames]. They share nothing with s. Every template
// gives one, mounted or not; of two with one name, the last does.
//
// Under whenScaled: Delete, the claims of an ordinal outside the range are owned
// by its pod, whose UID is left empty. Otherwise the set owns them under
// whenDeleted: Delete. A template that names its own controller gets neither.
func (s *StatefulSet) ClaimsFor(ordinal int32) ([]corev1.PersistentVolumeClaim, error) {
	c, err := readOrdinal(s, ordinal)
	if err != nil {
		return nil, err
	}
	if s.Spec.Selector == nil {
		return nil, errNoSelector
	}
	templates, err := s.claimTemplates()
	pod := c.podName(int64(ordinal))
	return lists.Map(templates, func(t claimTemplate) corev1.PersistentVolumeClaim {
		claim := t.DeepCopy()
		claim.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"}
		claim.Name, claim.Namespace = t.nameFor(pod), s.Namespace
		claim.Status = corev1.PersistentVolumeClaimStatus{}
		if selected := s.Spec.Selector.MatchLabels; len(selected) > 0 {
			claim.Labels = labels.Merge(claim.Labels, selected)
		}
		claim.OwnerReferences, _ = s.claimOwners(&c, claim, &metav1.ObjectMeta{Name: pod}, int64(ordinal))
		return *claim
	}), err
}

// ClaimsDestroyedByScaling yields the names of the claims that are deleted when
// s, with all its pods, is updated to next: under next's whenScaled: Delete,
// those of each ordinal that leaves the range. The API reference speaks only of
// the highest ordinals, but those below a raised ordinals.start leave it too.
//
// Names come by ascending ordinal, then as in [StatefulSet.ClaimNames]. A claim
// whose template names other owners lives as long as they do, and is left out.
func (s *StatefulSet) ClaimsDestroyedByScaling(next *StatefulSet) (iter.Seq[string], error) {
	from, err := readNamed(s, anyCluster())
	if err != nil {
		return nil, err
	}
	to, err := readRange(next, anyCluster())
	if err != nil {
		return nil, fmt.Errorf("the updated set: %w", err)
	}
	if to.name != from.name {
		return nil, fmt.Errorf("the updated set: metadata.name: must stay %q, not become %q", from.name, to.name)
	}
	if to.whenScaled != Delete {
		return s.destroyedClaims(from)
	}
	below, above := span{from.start, min(from.end(), to.start)}, span{max(from.start, to.end()), from.end()}
	return s.destroyedClaims(from, below, above)
}

// ClaimsDestroyedByDeletion is [StatefulSet.ClaimsDestroyedByScaling] for
// deleting s: under whenDeleted: Delete, it yields the claims of the whole range.
// Claims that an earlier scale-down retained under that policy still belong to
// the set and go with it too, but s holds no record of them.
func (s *StatefulSet) ClaimsDestroyedByDeletion() (iter.Seq[string], error) {
	c, err := readNamed(s, anyCluster())
	if err != nil {
		return nil, err
	}
	if c.whenDeleted != Delete {
		return s.destroyedClaims(c)
	}
	return s.destroyedClaims(c, span{c.start, c.end()})
}

// span is the ordinals [start, end).
type span struct{ start, end int64 }

func (s *StatefulSet) destroyedClaims(c settings, spans ...span) (iter.Seq[string], error) {
	templates, err := s.claimTemplates()
	if err != nil {
		return nil, err
	}
	templates = slices.DeleteFunc(templates, func(t claimTemplate) bool { return setspec.OutlivesSet(t.PersistentVolumeClaim) })
	if len(templates) == 0 {
		spans = nil // or we would count through billions of ordinals to yield nothing
	}
	return func(yield func(string) bool) {
		for _, span := range spans {
			for ordinal := span.start; ordinal < span.end; ordinal++ {
				for _, template := range templates {
					if !yield(template.nameFor(c.podName(ordinal))) {
						return
					}
				}
			}
		}
	}, nil
}

type claimTemplate struct{ *corev1.PersistentVolumeClaim }

func (t claimTemplate) nameFor(pod string) string { return t.Name + "-" + pod }

// isVolume reports whether v is the volume that the template gives a pod.
func (t claimTemplate) isVolume(v *corev1.Volume, pod string) bool {
	return v.Name == t.Name && v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == t.nameFor(pod)
}

// claimTemplates returns the last template of each name, sorted by name.
func (s *StatefulSet) claimTemplates() ([]claimTemplate, error) {
	for i := range s.Spec.VolumeClaimTemplates {
		if err := dnsLabel("metadata.name", s.Spec.VolumeClaimTemplates[i].Name); err != nil {
			return nil, fmt.Errorf("spec.volumeClaimTemplates[%d].%w", i, err)
		}
	}
	return lists.Map(setspec.UsedTemplates(s.Spec.VolumeClaimTemplates), func(t *corev1.PersistentVolumeClaim) claimTemplate { return claimTemplate{t} }), nil
}
