package apitest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// SameFields fails the test for each field, at any depth, that API has and Ours
// lacks or the other way round, or whose shape, JSON tag or patch tags differ.
func SameFields[Ours, API any](tb testing.TB) {
	tb.Helper()
	ours := reflect.TypeFor[Ours]()
	for _, difference := range differences(ours.Name(), ours, reflect.TypeFor[API]()) {
		tb.Error(difference)
	}
}

func differences(path string, ours, api reflect.Type) []string {
	switch {
	case ours == api:
		return nil
	case ours.Kind() != api.Kind(), ours.Kind() == reflect.Map && ours.Key().Kind() != api.Key().Kind():
		return []string{fmt.Sprintf("%s: is %s, and %s in k8s.io/api", path, ours, api)}
	}
	switch ours.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return differences(path, ours.Elem(), api.Elem())
	case reflect.Struct:
		return structDifferences(path, ours, api)
	default:
		return nil
	}
}

func structDifferences(path string, ours, api reflect.Type) (found []string) {
	for i := range api.NumField() {
		want := api.Field(i)
		at := path + "." + want.Name
		got, ok := ours.FieldByName(want.Name)
		if !ok {
			found = append(found, at+": is missing")
			continue
		}
		for _, key := range []string{"json", "patchStrategy", "patchMergeKey"} {
			if tag(got, key) != tag(want, key) {
				found = append(found, fmt.Sprintf("%s: has %s:%q, and %q in k8s.io/api", at, key, got.Tag.Get(key), want.Tag.Get(key)))
			}
		}
		found = append(found, differences(at, got.Type, want.Type)...)
	}
	for i := range ours.NumField() {
		if _, ok := api.FieldByName(ours.Field(i).Name); !ok {
			found = append(found, path+"."+ours.Field(i).Name+": is not in k8s.io/api")
		}
	}
	return found
}

// tag leaves out ",inline", which encoding/json ignores and newer releases of
// k8s.io/api no longer write.
func tag(field reflect.StructField, key string) string {
	return strings.TrimSuffix(field.Tag.Get(key), ",inline")
}
