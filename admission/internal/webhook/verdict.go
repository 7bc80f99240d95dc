package webhook

import (
	"cmp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

func (h webhook) respond(q *reviewRequest) admissionv1.AdmissionResponse {
	req, err := q.toRequest(h.options)
	if err != nil {
		return admissionv1.AdmissionResponse{Allowed: true, Warnings: []string{shortLine("kuberules did not check the object: " + err.Error())}}
	}
	if req == nil {
		return admissionv1.AdmissionResponse{Allowed: true}
	}

	if fromControlPlane(rawjson.Of(q.UserInfo).Get("username").Text()) {
		req.Options.Strict = false
	}
	req.Prepare()
	refused, warnings := req.Warnings()
	warnings = slices.DeleteFunc(warnings, func(w report.Warning) bool { return w.Rule.FromServer() })
	var denied []report.Warning
	for _, breach := range refused {
		if newerClusterMayExplain(breach, req.Object.Unknown) {
			warnings = append(warnings, breach)
		} else {
			denied = append(denied, breach)
		}
	}
	return admissionv1.AdmissionResponse{Allowed: len(denied) == 0, Result: denial(req.Object, denied), Warnings: warningLines(warnings)}
}

// fromControlPlane reports whether a user is a part of the cluster that derives objects
// from those that were accepted. To deny it would cut off a Service or stall a rollout.
func fromControlPlane(user string) bool {
	if account, ok := strings.CutPrefix(user, "system:serviceaccount:kube-system:"); ok {
		return slices.Contains([]string{
			"cronjob-controller", "daemon-set-controller", "deployment-controller", "endpoint-controller", "endpointslice-controller",
			"endpointslicemirroring-controller", "ephemeral-volume-controller", "job-controller", "replicaset-controller", "statefulset-controller",
		}, account)
	}
	return user == "system:kube-controller-manager" || user == "system:apiserver"
}

// toRequest decodes the objects, or returns nil if no rule applies to q. Without
// an old object that can be decoded, it is not known which breaches are new, so none is denied.
func (q *reviewRequest) toRequest(opts options.Set) (*request.Request, error) {
	req := request.Request{Options: opts}
	switch {
	case q.Operation == admissionv1.Create && q.SubResource == "":
		req.Op = request.Create
	case q.Operation == admissionv1.Update && q.SubResource == "":
		req.Op = request.Update
	case q.Operation == admissionv1.Update && q.SubResource == "status":
		req.Op = request.UpdateStatus
	default:
		return nil, nil // a Scale, for one, shows nothing of the set but its replicas
	}

	// The server converts the objects to Kind; RequestKind is what its client sent.
	var implied metav1.TypeMeta
	implied.SetGroupVersionKind(schema.GroupVersionKind(cmp.Or(q.Kind, q.RequestKind)))
	if implied.Kind != "" && opts.Judged(implied) == nil {
		return nil, nil
	}
	var err error
	if req.Object, err = q.decodeObject(q.Object, implied, &opts); req.Object.Kind == nil {
		return nil, err
	}
	if req.Op == request.UpdateStatus && req.Object.Kind.Rules.Status == nil {
		return nil, nil
	}
	if req.Op == request.Create {
		return &req, nil
	}
	switch old, _ := q.decodeObject(q.OldObject, implied, &opts); {
	case old.Kind == req.Object.Kind:
		req.Old = old
	case req.Op == request.UpdateStatus:
		req.Old, req.Options.Strict = req.Object.DeepCopy(), false // a status is judged with a spec, and this is the stored one
	default:
		req.Op, req.Options.Strict = request.Create, false
	}
	return &req, nil
}

// decodeObject returns the zero value for another kind, and with an error.
func (q *reviewRequest) decodeObject(data []byte, implied metav1.TypeMeta, opts *options.Set) (kinds.Object, error) {
	obj, err := decode.Implied(data, implied, opts)
	if obj.Kind != nil {
		obj.Typed.SetNamespace(cmp.Or(obj.Typed.GetNamespace(), q.Namespace))
	}
	return obj, err
}

// newerClusterMayExplain reports whether a breach could be none on a later release:
// its value is outside a set that may have grown, or there is an unknown field in
// what the rule reads, or directly in something that holds the breach.
func newerClusterMayExplain(breach report.Warning, unknown []string) bool {
	// Where the decoder has stopped listing them, others could be anywhere.
	if breach.Type == field.ErrorTypeNotSupported || len(unknown) >= decode.MaxUnknown {
		return true
	}
	scope := ruleScope(breach.Rule, breach.Field)
	return slices.ContainsFunc(unknown, func(path string) bool {
		holder := path[:strings.LastIndexByte(path, '.')+1]
		return strings.HasPrefix(path, scope) || strings.HasPrefix(breach.Field, holder)
	})
}

// ruleScope returns how the paths begin that a rule reads to find a breach at path.
func ruleScope(rule report.Rule, path string) string {
	switch rule {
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
