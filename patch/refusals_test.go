package patch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/patch"
)

const (
	bad      = metav1.StatusReasonBadRequest
	invalid  = metav1.StatusReasonInvalid
	conflict = metav1.StatusReasonConflict
	tooLarge = metav1.StatusReasonRequestEntityTooLarge
)

// operations returns a JSON patch in which each %d counts.
func operations(n int, format string) string {
	all := make([]string, n)
	for i := range all {
		all[i] = strings.ReplaceAll(format, "%d", fmt.Sprint(i))
	}
	return "[" + strings.Join(all, ",") + "]"
}

func TestBodies(t *testing.T) {
	const test = `{"op":"test","path":"/kind","value":"StatefulSet"}`
	inContainers := func(items string) string { return `{"spec":{"template":{"spec":{"containers":[` + items + `]}}}}` }
	for _, c := range []struct {
		reason, op, body string
		want             metav1.StatusReason
		field            string
	}{
		{"no JSON", "merge", `{`, bad, ""},
		{"no object", "merge", `[]`, bad, ""},
		{"null", "merge", `null`, bad, ""},
		{"nothing", "strategic", ``, bad, ""},
		{"a wrong type", "merge", `{"spec":{"replicas":"x"}}`, invalid, "patch"},
		{"a wrong type", "strategic", `{"spec":{"replicas":"x"}}`, invalid, "patch"},
		{"another kind", "merge", `{"kind":"Deployment"}`, invalid, "patch"},
		{"another kind is overlooked", "strategic", `{"kind":"Deployment"}`, "", ""},
		{"another name", "merge", `{"metadata":{"name":"x"}}`, bad, ""},
		{"another namespace", "merge", `{"metadata":{"namespace":"x"}}`, bad, ""},
		{"another uid", "merge", `{"metadata":{"uid":"x"}}`, invalid, "metadata.uid"},
		{"a stale resourceVersion", "merge", `{"metadata":{"resourceVersion":"6"}}`, conflict, ""},
		{"the resourceVersion 0", "merge", `{"metadata":{"resourceVersion":"0"}}`, "", ""},
		{"no merge key", "strategic", inContainers(`{"image":"x"}`), bad, ""},
		{"a map for a merge key", "strategic", inContainers(`{"name":{}},{"name":{}}`), bad, ""},
		{"an unknown directive", "strategic", `{"$patch":"x"}`, bad, ""},
		{"a quantity that takes hours", "strategic", inContainers(`{"name":"db","resources":{"limits":{"cpu":"1e-999999999"}}}`), invalid, "patch"},
		{"over 3 MiB", "merge", "{}" + strings.Repeat(" ", 3<<20), tooLarge, ""},

		{"no list", "json", `{}`, bad, ""},
		{"an unknown operation", "json", `[{"op":"x","path":"/a"}]`, invalid, ""},
		{"a replacement without a value", "json", `[{"op":"replace","path":""}]`, bad, ""},
		{"a test that fails", "json", `[{"op":"test","path":"/kind","value":"x"}]`, invalid, ""},
		{"10,000 operations", "json", operations(10_000, test), "", ""},
		{"10,001 operations", "json", operations(10_001, test), tooLarge, ""},
		{"a few copies", "json", `[{"op":"add","path":"/metadata/labels","value":{}},{"op":"copy","from":"/metadata/name","path":"/metadata/labels/a"},{"op":"test","path":"/metadata/labels/a","value":"db"}]`, "", ""},
		{"copies that double", "json", operations(64, `{"op":"copy","from":"/spec","path":"/spec/x%d"}`), invalid, ""},
		{"copies over each other", "json", operations(10_000, `{"op":"copy","from":"/spec","path":"/x"}`), invalid, ""},

		{"no YAML", "apply", `{`, bad, ""},
		{"nothing", "apply", ``, bad, ""},
		{"no object", "apply", `[]`, bad, ""},
		{"two documents", "apply", dbYAML + "---\n" + dbYAML, bad, ""},
		{"another kind", "apply", string(db("kind: StatefulSet", "kind: Deployment")), bad, ""},
		{"another name", "apply", string(db("{name: db}", "{name: x}")), bad, ""},
		{"managedFields", "apply", string(db("{name: db}", "{name: db, managedFields: []}")), bad, ""},
		{"a stale resourceVersion", "apply", string(db("{name: db}", `{name: db, resourceVersion: "6"}`)), conflict, ""},
		{"an unknown field", "apply", string(dbWith("replica: 1")), bad, ""},
		{"an unknown field in an atomic list", "apply", string(db("accessModes", "modes")), bad, ""},
		{"a wrong type", "apply", string(db("replicas: 3", "replicas: x")), bad, ""},
		{"a fraction", "apply", string(db("replicas: 3", "replicas: 1.5")), bad, ""},
		{"no quantity", "apply", string(db("1Gi", "lots")), bad, ""},
		{"a file as Windows saves it", "apply", "\ufeff" + strings.ReplaceAll(dbYAML, "\n", "\r\n"), "", ""},
	} {
		t.Run(c.op+" with "+c.reason, func(t *testing.T) {
			live := liveDB(t, db())
			result, err := patchFuncs[c.op]([]byte(c.body), live, "operator")
			if apierrors.ReasonForError(err) != c.want || (err == nil) != (c.want == "") {
				t.Errorf("got %.300v, want %q", err, c.want)
			}
			if c.field != "" && (!slices.Contains(causeFields(err), c.field) || len(result.Errors) == 0) {
				t.Errorf("got %v with the errors %v, want one at %s", err, result.Errors, c.field)
			}
			if diff := cmp.Diff(liveDB(t, db()), live); diff != "" {
				t.Errorf("live has changed:\n%s", diff)
			}
		})
	}
}

func TestRequests(t *testing.T) {
	set, configMap := liveDB(t, db()), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "c"}}
	for _, c := range []struct {
		reason, op, manager string
		body                []byte
		live                runtime.Object
		opt                 admission.Option
		want                metav1.StatusReason
	}{
		{"the longest manager", "merge", strings.Repeat("m", 128), []byte(`{}`), set, nil, ""},
		{"a longer one", "merge", strings.Repeat("m", 129), []byte(`{}`), set, nil, invalid},
		{"an unprintable one", "apply", strings.Repeat("\n", 1<<20), db(), set, nil, invalid},
		{"an apply needs one", "apply", "", db(), set, nil, invalid},
		{"a patch needs none", "merge", "", []byte(`{}`), set, nil, ""},
		{"a patch cannot be forced", "merge", "m", []byte(`{}`), set, patch.Force(), invalid},
		{"a patch creates nothing", "merge", "m", []byte(`{}`), nil, nil, bad},
		{"nor does an apply to the status", "apply", "m", db(), nil, patch.Status(), bad},
		{"nor one with a uid", "apply", "m", db("{name: db}", "{name: db, uid: u}"), nil, nil, conflict},
		{"nor one without a name", "apply", "m", db("{name: db}", "{generateName: db}"), nil, nil, bad},
		{"a kind without a status", "merge", "m", []byte(`{}`), configMap, patch.Status(), bad},
		{"a kind without a scale", "merge", "m", []byte(`{}`), configMap, patch.Scale(), bad},
		{"a kind that is not judged", "merge", "m", []byte(`{}`), new(corev1.Binding), nil, bad},
		{"a negative scale", "merge", "m", []byte(`{"spec":{"replicas":-1}}`), set, patch.Scale(), invalid},
		{"the scale of a namesake", "merge", "m", []byte(`{"metadata":{"uid":"x"}}`), set, patch.Scale(), conflict},
		{"a set for a scale", "apply", "m", db(), set, patch.Scale(), bad},
	} {
		if _, err := patchFuncs[c.op](c.body, c.live, c.manager, c.opt); apierrors.ReasonForError(err) != c.want || (err == nil) != (c.want == "") {
			t.Errorf("%s: got %.300v, want %q", c.reason, err, c.want)
		}
	}
}

func TestNoErrorShowsASecret(t *testing.T) {
	const secret, header = "hunter2", `"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"}`
	live := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "s"}}
	for _, c := range []struct{ op, body string }{
		{"apply", `{` + header + `,"stringData":["hunter2"]}`},
		{"apply", `{` + header + `,"stringData":{"a":{"hunter2":"hunter2"}}}`},
		{"apply", `{` + header + `,"data":{"a":"hunter2"}}`},
		{"apply", "apiVersion: v1\nkind: Secret\nstringData:\n  a: *hunter2\n"},
		{"merge", `{"data":{"a":"hunter2"}}`},
		{"merge", `{"stringData":"hunter2"}`},
		{"strategic", `{"$patch":"x","stringData":{"a":"hunter2"}}`},
		{"json", `[{"op":"x","value":"hunter2"}]`},
	} {
		if _, err := patchFuncs[c.op]([]byte(c.body), live, "m"); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%s %s: got %v, want an error without the value", c.op, c.body, err)
		}
	}
}
