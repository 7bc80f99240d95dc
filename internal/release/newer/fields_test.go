package newer

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
)

// fieldsAt gives each field its path as its value, to tell where it came from.
func fieldsAt(paths ...string) (f Fields) {
	for _, path := range paths {
		f.Add(path, Field{Value: &path})
	}
	return f
}

func TestUnderMatchesWholeSteps(t *testing.T) {
	got := fieldsAt("a.b", "a[0].b", "ab", "a", "b.a").Under("a")
	if diff := cmp.Diff([]string{"a", "a.b", "a[0].b"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEmptyListsAreNotKept(t *testing.T) {
	var f Fields
	f.Add("list", Field{Value: &[]string{}})
	f.Add("zero", Field{Value: new(int32)})
	if diff := cmp.Diff([]string{"zero"}, f.Under("")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRemoveElement(t *testing.T) {
	f := fieldsAt("a[0].x", "a[1].x", "a[2].y", "a[10].b[2].x", "ab[2].x")
	f.RemoveElement("a", 1)
	origins := map[string]string{}
	for path, field := range f {
		origins[path] = *field.Value.(*string)
	}
	want := map[string]string{"a[0].x": "a[0].x", "a[1].y": "a[2].y", "a[9].b[2].x": "a[10].b[2].x", "ab[2].x": "ab[2].x"}
	if diff := cmp.Diff(want, origins); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDisabled(t *testing.T) {
	gated := Field{ptr.To(1), feature.EmptyDirVolumeMode}
	fields, off := Fields{"a.status.gated": gated, "free": {ptr.To(1), feature.Always}}, feature.Of(37)
	for _, test := range []struct {
		reason string
		on     feature.Set
		old    Fields
		want   []string
	}{
		{"the gate is off", off, nil, []string{"a.status.gated"}},
		{"the gate is on", off.With(feature.EmptyDirVolumeMode, true), nil, []string{}},
		{"any old field of that gate holds it open", off, Fields{"elsewhere": gated}, []string{}},
	} {
		if diff := cmp.Diff(test.want, fields.Disabled(&test.on, test.old)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.reason, diff)
		}
	}
}
