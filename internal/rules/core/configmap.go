package core

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/value/names"
)

// ConfigMap returns the rules of that kind.
func ConfigMap() rules.Kind[*corev1.ConfigMap] {
	return rules.Kind[*corev1.ConfigMap]{
		Meta: meta.Kind{Namespaced: true}.Always,
		Write: rules.Write[*corev1.ConfigMap]{
			Validate: validateConfigMap,
			Store:    func(_ *report.Collector, m, _ *corev1.ConfigMap) { storeBytes(m.BinaryData) },
		},
	}
}

func validateConfigMap(c *report.Collector, m, old *corev1.ConfigMap) {
	data, binaryData := report.Root("data"), report.Root("binaryData")
	if size := checkEntries(c, data, m.Data) + checkEntries(c, binaryData, m.BinaryData); size > corev1.MaxSecretSize {
		c.TooLong(data.ReportedAt(report.Root("[]")), size, corev1.MaxSecretSize)
	}
	for _, key := range sharedKeys(m) {
		c.Invalid(data.Key(key), key, "binaryData has this key too: keep it in one of the two")
	}

	if old != nil && ptr.Deref(old.Immutable, false) {
		immutableData(c, report.Root("immutable"), m.Immutable, old.Immutable)
		immutableData(c, data, m.Data, old.Data)
		immutableData(c, binaryData, m.BinaryData, old.BinaryData)
		immutableEmptyData(c, binaryData, m.BinaryData, old.BinaryData)
	}
}

func sharedKeys(m *corev1.ConfigMap) (shared []string) {
	for key := range m.BinaryData {
		if _, ok := m.Data[key]; ok {
			shared = append(shared, key)
		}
	}
	slices.Sort(shared)
	return shared
}

// checkEntries checks the keys of a ConfigMap or a Secret, and returns the size of the values.
func checkEntries[V string | []byte](c *report.Collector, p *report.Path, entries map[string]V) (size int) {
	good := true
	for key, value := range entries {
		size += len(value)
		good = good && names.IsConfigKey(key)
	}
	if !good {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			c.ConfigKey(p.Key(key), key)
		}
	}
	return size
}

// immutableData forbids a change to a ConfigMap or a Secret that is marked immutable.
func immutableData[T any](c *report.Collector, p *report.Path, value, old T) {
	if changed := rules.Frozen(c, p, value, old); changed != "" {
		c.Forbidden(p, "the object is marked immutable: delete it and create it again, or undo %s", changed)
	}
}

// immutableEmptyData forbids an empty map in an update: the store has made it none, and the
// server sees a change in that.
func immutableEmptyData(c *report.Collector, p *report.Path, entries, old map[string][]byte) {
	if entries != nil && len(entries) == 0 && old == nil {
		c.Forbidden(p, "the object is marked immutable, and the server takes an empty map for a change: remove it")
	}
}

// storeBytes turns null into no bytes, as the store does.
func storeBytes(entries map[string][]byte) {
	for key, value := range entries {
		if value == nil {
			entries[key] = []byte{}
		}
	}
}
