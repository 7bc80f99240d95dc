package meta

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
)

// Inherit copies these entries of live into desired, unless it has an opinion on them.
func Inherit(desired *map[string]string, live map[string]string, keys ...string) {
	for _, key := range keys {
		value, inLive := live[key]
		if _, inDesired := (*desired)[key]; inLive && !inDesired {
			*desired = labels.Merge(*desired, labels.Set{key: value})
		}
	}
}

// InheritFinalizer gives desired a finalizer that live has, in the same place.
func InheritFinalizer(desired *[]string, live []string, name string) {
	if i := slices.Index(live, name); i >= 0 && !slices.Contains(*desired, name) {
		*desired = slices.Insert(*desired, min(i, len(*desired)), name)
	}
}
