package owners

import (
	"cmp"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
)

// Entries are an object's managedFields.
type Entries []metav1.ManagedFieldsEntry

// withoutNewTimes takes the clock out of e, in place: an entry that the field manager has
// stamped loses its time, and comes last among those of its operation, as the latest does.
func (e Entries) withoutNewTimes(before Entries) Entries {
	var kept, stamped Entries
	for _, entry := range e {
		if entry.Time == nil || slices.ContainsFunc(before, func(b metav1.ManagedFieldsEntry) bool { return b.Time == entry.Time }) {
			kept = append(kept, entry)
		} else {
			entry.Time = nil
			stamped = append(stamped, entry)
		}
	}
	slices.SortFunc(stamped, func(a, b metav1.ManagedFieldsEntry) int { return cmp.Compare(a.Manager, b.Manager) })
	e = append(append(e[:0], kept...), stamped...)
	slices.SortStableFunc(e, func(a, b metav1.ManagedFieldsEntry) int { return cmp.Compare(a.Operation, b.Operation) })
	return e
}

// olderFirst orders the entries of each operation. One without a time is the latest.
func olderFirst(a, b metav1.ManagedFieldsEntry) int {
	seconds := func(t *metav1.Time) int64 {
		if t == nil {
			return math.MaxInt64
		}
		return t.Unix()
	}
	return cmp.Or(cmp.Compare(a.Operation, b.Operation), cmp.Compare(seconds(a.Time), seconds(b.Time)), cmp.Compare(a.Manager, b.Manager))
}

// allIn reports whether every entry names its fields as apiVersion does, in the one known format.
func (e Entries) allIn(apiVersion string) bool {
	return !slices.ContainsFunc(e, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.APIVersion != apiVersion || entry.FieldsType != "FieldsV1"
	})
}

// Same reports whether the same managers own the same fields, whatever the times and the order.
func (e Entries) Same(other Entries) bool {
	return len(e) == len(other) && !slices.ContainsFunc(e, func(a metav1.ManagedFieldsEntry) bool {
		return !slices.ContainsFunc(other, func(b metav1.ManagedFieldsEntry) bool {
			return sameManager(a, b) && sameFields(a.FieldsV1, b.FieldsV1)
		})
	})
}

func sameManager(a, b metav1.ManagedFieldsEntry) bool {
	return a.Manager == b.Manager && a.Operation == b.Operation && a.Subresource == b.Subresource && a.APIVersion == b.APIVersion
}

// sameFields is blind to the order of keys, which an unstructured object does not keep.
func sameFields(a, b *metav1.FieldsV1) bool {
	return string(fieldsJSON(a)) == string(fieldsJSON(b)) || equality.Semantic.DeepEqual(decodeFields(a), decodeFields(b))
}

func decodeFields(fields *metav1.FieldsV1) (tree map[string]any) {
	_ = json.Unmarshal(fieldsJSON(fields), &tree) // what is malformed owns nothing
	return tree
}

func fieldsJSON(fields *metav1.FieldsV1) []byte {
	if fields == nil {
		return nil
	}
	data, _ := fields.MarshalJSON()
	return data
}
