package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/value/lists"
)

// sent returns a copy of the object that a create or an update sends.
func (c *call) sent() (obj kinds.Object, err error) {
	if !request.IsNil(c.Object) && c.settings.Kinds.Of(c.Object) == c.kind {
		obj, err = request.Copy(c.Object, &c.settings)
	} else {
		obj, err = c.decodeBody()
	}
	if err != nil {
		return obj, err
	}
	obj.Typed.GetObjectKind().SetGroupVersionKind(c.version)
	return obj, c.noteUnknown(obj.Unknown)
}

func (c *call) bodyJSON() ([]byte, error) {
	if request.IsNil(c.Object) {
		return c.Body, nil
	}
	data, err := json.Marshal(c.Object)
	if err != nil {
		return nil, request.BadRequest("the object is not JSON: %v", err)
	}
	return data, nil
}

func (c *call) decodeBody() (kinds.Object, error) {
	data, err := c.bodyJSON()
	if err != nil {
		return kinds.Object{}, err
	}
	wanted := metav1.TypeMeta{APIVersion: c.version.GroupVersion().String(), Kind: c.version.Kind}
	implied := wanted
	if c.kind.Is(kinds.Custom) && request.IsNil(c.Object) {
		implied = metav1.TypeMeta{} // the body of a custom resource must say what it is
	}
	obj, err := decode.Implied(data, implied, &c.settings)
	switch {
	case err != nil:
		return obj, request.BadRequest("the body is no %s: %v", c.kind.Kind, err)
	case obj.Kind == c.kind:
		return obj, nil
	}
	var stated metav1.PartialObjectMetadata
	_ = kjson.UnmarshalCaseSensitivePreserveInts(data, &stated) // as much as can be read
	if c.kind.Is(kinds.Custom) && stated.APIVersion == wanted.APIVersion {
		fault := field.Invalid(field.NewPath("kind"), stated.Kind, fmt.Sprintf("use %q", wanted.Kind))
		return obj, apierrors.NewInvalid(stated.GroupVersionKind().GroupKind(), stated.Name, field.ErrorList{fault})
	}
	return obj, wrongKind(stated.GroupVersionKind(), c.version)
}

func wrongKind(stated, wanted schema.GroupVersionKind) error {
	return request.BadRequest("the body is %.80q of %.80q: send %q of %q", stated.Kind, stated.GroupVersion(), wanted.Kind, wanted.GroupVersion())
}

// decodeUnstored reads a body that is never stored, such as an Eviction, in any version of its kind.
func (c *call) decodeUnstored(into runtime.Object, kind schema.GroupVersionKind) error {
	data, err := c.bodyJSON()
	if err != nil {
		return err
	}
	unknown, err := kjson.UnmarshalStrict(data, into)
	if err != nil {
		return request.BadRequest("the body is no %s: %.300s", kind.Kind, err)
	}
	if stated := into.GetObjectKind().GroupVersionKind(); stated.Kind != "" && stated.Kind != kind.Kind {
		return wrongKind(stated, kind)
	}
	into.GetObjectKind().SetGroupVersionKind(kind)
	return c.noteUnknown(decode.Paths(unknown))
}

// noteUnknown warns of unknown fields, or refuses them, as soon as a body is decoded, so that a later refusal has the warnings too.
func (c *call) noteUnknown(paths []string) error {
	var warnings []report.Warning
	for _, path := range paths {
		warnings = append(warnings, report.Warning{Rule: report.UnknownField, Field: path, Message: "there is no such field, and the server drops it"})
	}
	c.warn(request.Answer{Warnings: warnings})
	return c.checkUnknown(paths)
}

// loadFor admits a body that is sent to a subresource, and returns the object that it is about.
// The plugins are asked even if there is none.
func (c *call) loadFor(body rules.Object) (*Object, error) {
	obj, err := c.load()
	parent := obj
	if err != nil {
		parent = &Object{Object: kinds.Object{Kind: c.kind, Typed: c.kind.New()}}
		parent.Typed.SetNamespace(c.Namespace)
		parent.Typed.SetName(c.Name)
	}
	return obj, cmp.Or(c.admitUnstored(body, parent), err)
}

// admitUnstored runs the plugins on a body that is sent to a subresource of parent. They may change the body.
func (c *call) admitUnstored(body rules.Object, parent *Object) error {
	env := c.environment()
	if len(env.Plugins) == 0 {
		return nil
	}
	body.SetNamespace(c.Namespace)
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(body)
	if err != nil {
		return err
	}
	r := request.Request{
		Op: request.Create, Object: parent.DeepCopy(), Subresource: c.Subresource, Body: &unstructured.Unstructured{Object: content},
		Options: c.settings, Env: env,
	}
	answer, err := r.Admit()
	if c.response.PluginWarnings = answer.PluginWarnings; err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(r.Body.Object, body)
}

// answerWith responds with a body that is never stored.
func (c *call) answerWith(body rules.Object, code int) {
	c.response.Object, c.response.Code = &Object{Object: kinds.Object{Typed: body}}, code
}

// checkUnknown refuses unknown and repeated fields if the request asks for that.
func (c *call) checkUnknown(paths []string) error {
	if len(paths) == 0 || c.Options.FieldValidation != metav1.FieldValidationStrict {
		return nil
	}
	texts := lists.Map(paths, func(path string) string { return headerText(report.Warning{Rule: report.UnknownField, Field: path}) })
	message := "strict decoding error: " + strings.Join(texts, ", ") // the words of apimachinery's decoder
	if c.Verb != Patch || c.isApply() {
		return request.BadRequest("%s", message)
	}
	return apierrors.NewInvalid(c.kind.GroupKind(), c.Name, field.ErrorList{field.Invalid(field.NewPath("patch"), field.OmitValueType{}, message)})
}

// warn puts the warnings of a write into the response.
func (c *call) warn(answer request.Answer) {
	c.response.Warnings, c.response.PluginWarnings = answer.Warnings, answer.PluginWarnings
	if mode := c.Options.FieldValidation; mode == metav1.FieldValidationIgnore || mode == metav1.FieldValidationStrict {
		c.response.Warnings = slices.DeleteFunc(answer.Warnings, func(w report.Warning) bool { return w.Rule == report.UnknownField })
	}
}

// checkName refuses a body that is meant for another object than the URL.
func (c *call) checkName(body metav1.Object) error {
	if body.GetName() != c.Name {
		return request.BadRequest("the request is for %.80q, and its body for %.80q: use one name", c.Name, body.GetName())
	}
	return c.checkNamespace(body)
}

func (c *call) checkNamespace(body metav1.Object) error {
	if own := body.GetNamespace(); own != "" && c.Namespace != "" && own != c.Namespace {
		return request.BadRequest("the request is for the namespace %.80q, and its body for %.80q: use one namespace", c.Namespace, own)
	}
	return nil
}
