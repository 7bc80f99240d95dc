package admission_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/kuberules/kuberules/admission"
)

func ExampleHandler() {
	// A real webhook serves this with TLS, as examples/webhook does.
	handler := admission.Handler(admission.Strict())

	request := httptest.NewRequest(http.MethodPost, "/validate", strings.NewReader(`{
		"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
		"request": {"uid": "42", "operation": "CREATE", "object": {
			"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": "db"},
			"subsets": [{"addresses": [{"ip": "10.0.0.1"}], "notReadyAddresses": [{"ip": "10.0.0.1"}]}]
		}}
	}`))
	request.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)

	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(reply.Body).Decode(&review); err != nil {
		log.Fatal(err)
	}
	fmt.Println(review.Response.UID, "allowed:", review.Response.Allowed)
	for _, cause := range review.Response.Result.Details.Causes {
		fmt.Println(cause.Field, cause.Type)
	}
	// Output:
	// 42 allowed: false
	// subsets[0].notReadyAddresses[0].ip FieldValueInvalid
}
