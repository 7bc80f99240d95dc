package admission_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/kuberules/kuberules/admission"
)

const reviewLimit = 40 << 20

// review is an AdmissionReview, with JSON in its fields. The operation is UPDATE
// if there is an old object, and otherwise CREATE.
type review struct{ operation, object, old, more string }

func (r review) String() string {
	operation := "CREATE"
	if r.old != "" {
		operation = "UPDATE"
	}
	return fmt.Sprintf(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{%s"uid":"u-1","operation":%q,"object":%s,"oldObject":%s}}`,
		r.more, cmp.Or(r.operation, operation), cmp.Or(r.object, "null"), cmp.Or(r.old, "null"))
}

func reviewPost(body io.Reader) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "/", body)
	request.Header.Set("Content-Type", "application/json")
	return request
}

func callHandler(request *http.Request, opts ...admission.Option) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	admission.Handler(opts...).ServeHTTP(reply, request)
	return reply
}

// send returns the handler's response, which must be well formed.
func (r review) send(t *testing.T, opts ...admission.Option) *admissionv1.AdmissionResponse {
	t.Helper()
	response := readResponse(t, callHandler(reviewPost(strings.NewReader(r.String())), opts...))
	if response.UID != "u-1" {
		t.Errorf("uid = %q, want that of the request", response.UID)
	}
	return response
}

func readResponse(t *testing.T, reply *httptest.ResponseRecorder) *admissionv1.AdmissionResponse {
	t.Helper()
	if contentType := reply.Header().Get("Content-Type"); reply.Code != http.StatusOK || contentType != "application/json" {
		t.Fatalf("HTTP %d, %s: %s", reply.Code, contentType, reply.Body)
	}
	var got admissionv1.AdmissionReview
	if err := json.Unmarshal(reply.Body.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	if got.APIVersion != "admission.k8s.io/v1" || got.Kind != "AdmissionReview" || got.Request != nil || got.Response == nil {
		t.Fatalf("not a response of v1: %s", reply.Body)
	}
	checkResponseBounds(t, got.Response)
	return got.Response
}

func TestHandlerRefusesWhatIsNoReview(t *testing.T) {
	good := review{object: reviewedSet("")}.String()
	for _, test := range []struct {
		reason, method, contentType, body string
		code                              int
		text                              string
	}{
		{reason: "a charset is fine", contentType: "Application/JSON; charset=utf-8", body: good, code: 200, text: `"allowed":true`},
		{reason: "white space is fine", body: review{object: "\r\n " + reviewedSet("")}.String(), code: 200, text: `"allowed":true`},
		{reason: "a browser", method: http.MethodGet, code: 405, text: "POST"},
		{reason: "the method counts, whatever the body", method: http.MethodPut, body: good, code: 405, text: "POST"},
		{reason: "curl's default type", contentType: "application/x-www-form-urlencoded", body: good, code: 415, text: "application/json"},
		{reason: "a type that only begins right", contentType: "application/json-patch+json", body: good, code: 415, text: "application/json"},
		{reason: "no type", contentType: " ", body: good, code: 415, text: "application/json"},
		{reason: "no body", code: 400, text: "not an AdmissionReview"},
		{reason: "cut short", body: good[:len(good)/2], code: 400, text: "not an AdmissionReview"},
		{reason: "two reviews", body: good + good, code: 400, text: "not an AdmissionReview"},
		{reason: "endless nesting", body: strings.Repeat("[", 1<<20), code: 400, text: "not an AdmissionReview"},
		{reason: "the bare object", body: reviewedSet(""), code: 400, text: `is "StatefulSet" of "apps/v1"`},
		{reason: "the beta version", body: strings.Replace(good, "k8s.io/v1", "k8s.io/v1beta1", 1), code: 400, text: `of "admission.k8s.io/v1"`},
		{reason: "a long kind is not echoed", body: `{"kind":"` + strings.Repeat(`\n`, 1<<20) + `"}`, code: 400, text: `send "AdmissionReview"`},
		{reason: "no request", body: `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview"}`, code: 400, text: "no request"},
		{reason: "no uid to echo", body: strings.Replace(good, "u-1", "", 1), code: 400, text: "no uid"},
		{reason: "no operation", body: strings.Replace(good, "CREATE", "", 1), code: 400, text: "no operation"},
		{reason: "nothing to create", body: review{}.String(), code: 400, text: "CREATE has no object"},
		{reason: "text for an object", body: review{object: `"web"`}.String(), code: 400, text: "CREATE has no object"},
		{reason: "nothing to replace", body: review{operation: "UPDATE", object: "{}"}.String(), code: 400, text: "no oldObject"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			request := httptest.NewRequest(cmp.Or(test.method, http.MethodPost), "/", strings.NewReader(test.body))
			request.Header.Set("Content-Type", cmp.Or(test.contentType, "application/json"))
			reply := callHandler(request)
			if text := reply.Body.String(); reply.Code != test.code || !strings.Contains(text, test.text) || strings.Count(text, "\n") != 1 || len(text) > 300 {
				t.Errorf("got HTTP %d %.400q, want %d and a short line with %q", reply.Code, text, test.code, test.text)
			}
			if allow := reply.Header().Get("Allow"); (allow == http.MethodPost) != (test.code == http.StatusMethodNotAllowed) {
				t.Errorf("Allow = %q", allow)
			}
		})
	}
}

func TestHandlerNamesABrokenBody(t *testing.T) {
	reply := callHandler(reviewPost(iotest.ErrReader(errors.New("cable cut"))))
	if reply.Code != http.StatusBadRequest || !strings.Contains(reply.Body.String(), "cable cut") {
		t.Errorf("got HTTP %d %q", reply.Code, reply.Body)
	}
	request := reviewPost(nil)
	request.Body = nil // as http.NewRequest leaves it
	if reply := callHandler(request); reply.Code != http.StatusBadRequest {
		t.Errorf("without a body: got HTTP %d %q", reply.Code, reply.Body)
	}
}

// endlessSpaces counts what is read from it.
type endlessSpaces struct{ read int }

func (s *endlessSpaces) Read(p []byte) (int, error) {
	s.read += copy(p, bytes.Repeat([]byte(" "), len(p)))
	return len(p), nil
}

func TestHandlerStopsReadingAtTheLimit(t *testing.T) {
	for _, test := range []struct {
		reason   string
		declared int64
		mostRead int
	}{
		{"a declared length is refused unread", reviewLimit + 1, 0},
		{"a stream is refused one byte past the limit", -1, reviewLimit + 1},
	} {
		var body endlessSpaces
		request := reviewPost(&body)
		request.ContentLength = test.declared
		reply := callHandler(request)
		if reply.Code != http.StatusRequestEntityTooLarge || !strings.Contains(reply.Body.String(), "40 MiB") || body.read > test.mostRead {
			t.Errorf("%s: got HTTP %d %q after %d bytes", test.reason, reply.Code, reply.Body, body.read)
		}
	}
}

func TestHandlerChecksTwoOfTheLargestObjects(t *testing.T) {
	// 3 MiB of this are six times as long when the server writes them as JSON.
	args := `"args":["` + strings.Repeat(`\u003c`, 3<<20) + `"],`
	old := reviewedSet("", `"image"`, args+`"image"`)
	body := review{object: strings.Replace(old, `"serviceName":"web",`, "", 1), old: old}.String()
	body += strings.Repeat(" ", reviewLimit-len(body))

	response := readResponse(t, callHandler(reviewPost(strings.NewReader(body)), admission.Strict()))
	if response.Allowed {
		t.Errorf("allowed with %q, want the new breach found", response.Warnings)
	}
}

func FuzzHandler(f *testing.F) {
	for _, test := range reviewCases() {
		f.Add(test.review.String())
	}
	f.Add(review{object: reviewedSchema(`"resources":["\u0000\r\nX` + "\xff" + `*"]`)}.String())
	f.Fuzz(func(t *testing.T, body string) {
		lenient := callHandler(reviewPost(strings.NewReader(body)))
		strict := callHandler(reviewPost(strings.NewReader(body)), admission.Strict())
		if lenient.Code != strict.Code {
			t.Fatalf("HTTP %d, and under Strict %d", lenient.Code, strict.Code)
		}
		if lenient.Code == http.StatusBadRequest {
			checkHeaderText(t, strings.TrimSuffix(lenient.Body.String(), "\n"))
			return
		}
		warned, judged := readResponse(t, lenient), readResponse(t, strict)
		if !warned.Allowed || warned.UID == "" {
			t.Errorf("without Strict: %v", warned)
		}
		if !judged.Allowed && len(warned.Warnings) == 0 {
			t.Errorf("Strict denies what is not warned of: %v", judged)
		}
	})
}
