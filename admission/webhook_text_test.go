package admission_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/admission"
)

// checkHeaderText sends text the way of a warning, from the server to its client.
func checkHeaderText(t *testing.T, text string) {
	t.Helper()
	header, err := utilnet.NewWarningHeader(299, "", text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	parsed, rest, err := utilnet.ParseWarningHeader(header)
	if err != nil || rest != "" || parsed.Text != text || len(text) > 256 || text == "" {
		t.Errorf("%q of %d bytes arrives as %q and %q, %v", text, len(text), parsed.Text, rest, err)
	}
}

// checkResponseBounds checks what holds for every response.
func checkResponseBounds(t *testing.T, response *admissionv1.AdmissionResponse) {
	t.Helper()
	if len(response.Warnings) > 11 {
		t.Errorf("%d warnings", len(response.Warnings))
	}
	for _, warning := range response.Warnings {
		checkHeaderText(t, warning)
	}
	status := response.Result
	if response.Allowed != (status == nil) {
		t.Fatalf("allowed is %t, with the status %v", response.Allowed, status)
	}
	if status == nil {
		return
	}
	if status.Code != http.StatusUnprocessableEntity || status.Reason != metav1.StatusReasonInvalid {
		t.Fatalf("the denial is %d %s", status.Code, status.Reason)
	}
	if causes := len(status.Details.Causes); causes == 0 || causes > 20 || status.Size() > 64<<10 {
		t.Errorf("the denial has %d causes and %d bytes", causes, status.Size())
	}
}

func jsonString(t *testing.T, text string) string {
	t.Helper()
	quoted, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(quoted)
}

func TestHandlerKeepsUsersTextAsText(t *testing.T) {
	for _, test := range []struct{ reason, value, want string }{
		{"a second header", jsonString(t, "*\r\nSet-Cookie: a"), `"*\r\nSet-Cookie: a"`},
		{"a second warning", jsonString(t, `*", 299 - "hi\`), `"*\", 299 - \"hi\\"`},
		{"a terminal's escapes", jsonString(t, "*\x1b[2J\x00\u009b"), `"*\x1b[2J\x00\u009b"`},
		{"a change of direction", jsonString(t, "*\u202e"), `"*\u202e"`},
		{"bytes that are no UTF-8", "\"*\xff\"", "\"*\ufffd\""},
		{"other scripts stay legible", `"*поды"`, `"*поды"`},
		{"a cut within a character", `"*` + strings.Repeat("界", 1000) + `"`, "界...界"},
	} {
		warnings := review{object: reviewedSchema(`"resources":["pods"],"apiGroups":[` + test.value + `]`)}.send(t).Warnings
		if len(warnings) != 1 || !strings.Contains(warnings[0], test.want) ||
			!strings.HasPrefix(warnings[0], "spec.rules[0].resourceRules[0].apiGroups[0]: ") || !strings.HasSuffix(warnings[0], " (not-a-pattern)") {
			t.Errorf("%s: got %q, want the field, %s and the rule", test.reason, warnings, test.want)
		}
	}
}

func TestHandlerSurvivesAnyText(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text := jsonString(t, "\n"+strings.Repeat(rapid.String().Draw(rt, "text"), rapid.IntRange(1, 100).Draw(rt, "times")))
		for _, object := range []string{
			reviewedSchema(`"resources":[` + text + `,` + text + `]`),
			reviewedSet(unusedClaim, `"data"`, text, `"name":"web"`, `"name":`+text),
			reviewedSet(unusedClaim, `"name":"data"`, `"labels":{`+text+`:`+text+`}`),
			reviewedSet(unusedClaim, `"storage":"1Gi"`, text+`:`+text),
		} {
			// send checks the text.
			if response := (review{object: object}).send(t, admission.Strict()); response.Allowed && len(response.Warnings) == 0 {
				rt.Errorf("nothing is said of %s", object)
			}
		}
	})
}

func TestHandlerCountsWhatItLeavesOut(t *testing.T) {
	const items = 10_000
	var resources []string
	for i := range items {
		resources = append(resources, fmt.Sprintf(`"X%d%s"`, i, strings.Repeat("\x7f", 250)))
	}
	wrong := review{object: reviewedSchema(`"resources":[` + strings.Join(resources, ",") + `]`)}

	warnings := wrong.send(t).Warnings
	if len(warnings) != 11 || warnings[10] != "and 9990 more from kuberules" {
		t.Errorf("warnings = %q, want 10 and a count", warnings)
	}
	if total := utf8.RuneCountInString(strings.Join(warnings, "")); total > 4096 {
		t.Errorf("the warnings have %d characters, so the server would cut them", total)
	}
	status := wrong.send(t, admission.Strict()).Result
	if len(status.Details.Causes) != 20 || !strings.HasSuffix(status.Message, " and 9980 more") {
		t.Errorf("%d causes and %q, want 20 and a count", len(status.Details.Causes), status.Message)
	}
}
