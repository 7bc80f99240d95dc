package patching

import (
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/kuberules/kuberules/internal/request/fieldmanager"
)

// The merges of apimachinery take time with the square of these. Each limit is far above what
// objects have, and keeps a request within a few seconds.
const (
	maxAppliedEntries = 10_000
	maxTrackedEntries = 50_000
	maxPatchedItems   = 2_000
	maxManagers       = 1_000
)

// Width returns the most entries that one map or list in a JSON value has.
func Width(value any) int { return max(widths(value)) }

// widths returns the most entries of one map, and the most items of one list.
func widths(value any) (entries, items int) {
	include := func(inner any) {
		innerEntries, innerItems := widths(inner)
		entries, items = max(entries, innerEntries), max(items, innerItems)
	}
	switch value := value.(type) {
	case map[string]any:
		entries = len(value)
		for _, member := range value {
			include(member)
		}
	case []any:
		items = len(value)
		for _, item := range value {
			include(item)
		}
	}
	return entries, items
}

func checkApplyLimits(live fieldmanager.Object, config map[string]any) error {
	if width := max(Width(live.Content), Width(config)); width > maxAppliedEntries {
		return tooLarge("a map or list has %d entries, and an apply merges up to %d: use an update", width, maxAppliedEntries)
	}
	return checkManagers(live.Entries)
}

// checkTrackingLimits is for the managedFields of any other write. For a create, live is the zero value.
func checkTrackingLimits(live, sent fieldmanager.Object, subresource string) error {
	managers := live.Entries
	if len(sent.Entries) > 0 && subresource == "" {
		managers = sent.Entries // which is how a client clears them
	}
	if live.Content != nil && len(managers) == 0 {
		return nil // an update starts no managedFields
	}
	before, _ := widths(live.Content)
	after, _ := widths(sent.Content)
	if entries := max(before, after); entries > maxTrackedEntries {
		return tooLarge("a map has %d entries, and managedFields are computed for up to %d: split the object", entries, maxTrackedEntries)
	}
	return checkManagers(managers)
}

func checkManagers(managers fieldmanager.Entries) error {
	if len(managers) > maxManagers {
		return tooLarge("the object has %d field managers, and a write takes up to %d: set its managedFields to [{}] to clear them", len(managers), maxManagers)
	}
	return nil
}

func checkStrategicLimits(strategies strategicpatch.LookupPatchMeta, live, patch map[string]any) error {
	if items := longestMerge(strategies, []any{live}, []any{patch}); items > maxPatchedItems {
		return tooLarge("a list has %d items, and a strategic merge patch merges up to %d: use a merge patch or an update", items, maxPatchedItems)
	}
	return nil
}

// longestMerge returns the length of the longest list that is merged item by item in the
// fields that the patches name. Both arguments hold objects of the type that strategies describes.
func longestMerge(strategies strategicpatch.LookupPatchMeta, live, patches []any) (longest int) {
	liveFields, patchedFields := byField(live), byField(patches)
	for name, patched := range patchedFields {
		inner, meta, err := strategies.LookupPatchMetadataForStruct(name)
		if err != nil {
			continue
		}
		values := [2][]any{liveFields[name], patched}
		if slices.Contains(meta.GetPatchStrategies(), "merge") {
			for side, lists := range values {
				values[side] = nil
				for _, list := range lists {
					items, _ := list.([]any)
					longest, values[side] = max(longest, len(items)), append(values[side], items...)
				}
			}
		}
		longest = max(longest, longestMerge(inner, values[0], values[1]))
	}
	return longest
}

// byField gathers the values that some objects have for each field. A directive to order a list counts as that list.
func byField(objects []any) map[string][]any {
	fields := map[string][]any{}
	for _, object := range objects {
		members, _ := object.(map[string]any)
		for name, value := range members {
			name = strings.TrimPrefix(name, "$setElementOrder/")
			fields[name] = append(fields[name], value)
		}
	}
	return fields
}

func tooLarge(format string, args ...any) error {
	return apierrors.NewRequestEntityTooLargeError(fmt.Sprintf(format, args...))
}
