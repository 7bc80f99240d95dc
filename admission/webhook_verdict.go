package admission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/decode"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/validation"
)

func (h webhook) respond(q *reviewRequest) admissionv1.AdmissionResponse {
	req, err := q.toRequest()
	if err != nil {
		return admissionv1.AdmissionResponse{Allowed: true, Warnings: []string{shortLine("kuberules did not check the object: " + err.Error())}}
	}
	if req == nil {
		return admissionv1.AdmissionResponse{Allowed: true}
	}

	req.opts = []Option{validation.Silence(h.silenced...), validation.ObjectPaths()}
	warnings := slices.DeleteFunc(req.ruleWarnings(req.opts), func(w validation.Warning) bool { return w.Source == validation.SourceServer })
	var denied field.ErrorList
	// Without the old object there is no telling which breaches are new.
	if h.strict && (req.op == create || req.old != nil) {
		req.opts = append(req.opts, Strict())
		denied, warnings = req.splitDenied(warnings)
	}
	return admissionv1.AdmissionResponse{Allowed: len(denied) == 0, Result: denial(req.object, denied), Warnings: warningLines(warnings)}
}

// toRequest decodes the objects, or returns nil if no rule applies to q. An old
// object that cannot be decoded is left nil.
func (q *reviewRequest) toRequest() (*request, error) {
	var req request
	switch {
	case q.Operation == admissionv1.Create && q.SubResource == "":
		req.op = create
	case q.Operation == admissionv1.Update && q.SubResource == "":
		req.op = update
	case q.Operation == admissionv1.Update && q.SubResource == "status":
		req.op = updateStatus
	default:
		return nil, nil // a Scale, for one, shows nothing of the set but its replicas
	}

	// The server converts the objects to Kind; RequestKind is what its client sent.
	var implied metav1.TypeMeta
	implied.SetGroupVersionKind(schema.GroupVersionKind(cmp.Or(q.Kind, q.RequestKind)))
	if implied.Kind != "" && !decode.Knows(implied) {
		return nil, nil
	}
	var err error
	if req.object, req.unknown, err = q.decodeObject(q.Object, implied); req.object == nil {
		return nil, err
	}
	if req.op != create {
		req.old, _, _ = q.decodeObject(q.OldObject, implied)
	}
	return &req, nil
}

// decodeObject returns nil for another kind, and with an error.
func (q *reviewRequest) decodeObject(data []byte, implied metav1.TypeMeta) (obj object, unknown []string, err error) {
	decoded, unknown, err := decode.Item(data, implied)
	obj, ok := decoded.(object)
	if ok {
		obj.SetNamespace(cmp.Or(obj.GetNamespace(), q.Namespace))
	}
	return obj, unknown, err
}

// splitDenied takes out of warnings those that the request's Strict makes errors
// of, and returns these errors. The server's own errors match no warning, and so
// are never among them: it has let the object through, whatever 1.34 would do.
func (r *request) splitDenied(warnings []validation.Warning) (denied field.ErrorList, rest []validation.Warning) {
	if !slices.ContainsFunc(warnings, func(w validation.Warning) bool { return w.Source == validation.SourceReference }) {
		return nil, warnings
	}
	type finding struct{ field, detail string }
	errs := map[finding]*field.Error{}
	for _, err := range r.validate() {
		errs[finding{err.Field, err.Detail}] = err
	}
	for _, w := range warnings {
		err := errs[finding{w.Field, fmt.Sprintf("%s (%s)", w.Message, w.Rule)}]
		if err == nil || newerClusterMayExplain(w.Rule, err, r.unknown) {
			rest = append(rest, w)
		} else {
			denied = append(denied, err)
		}
	}
	return denied, rest
}

// newerClusterMayExplain reports whether a breach could be none on a later release:
// its value is outside a set that may have grown, or there is an unknown field in
// what the rule reads, or directly in something that holds the breach.
func newerClusterMayExplain(rule string, breach *field.Error, unknown []string) bool {
	const mostListed = 100 // the decoder stops there, so others could be anywhere
	if breach.Type == field.ErrorTypeNotSupported || len(unknown) >= mostListed {
		return true
	}
	scope := ruleScope(rule, breach.Field)
	return slices.ContainsFunc(unknown, func(path string) bool {
		holder := path[:strings.LastIndexByte(path, '.')+1]
		return strings.HasPrefix(path, scope) || strings.HasPrefix(breach.Field, holder)
	})
}

// ruleScope returns how the paths begin that a rule reads to find a breach at path.
func ruleScope(rule, path string) string {
	switch report.Rule("reference/" + rule) {
	case report.ClaimNotMounted:
		return "spec."
	case report.ConditionType:
		return "status.conditions["
	}
	// The others stay within one subset, one rule of a schema, one condition or one field.
	if element, _, ok := strings.Cut(path, "]"); ok {
		return element + "]."
	}
	return path + "."
}
