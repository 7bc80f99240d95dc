package handler

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/fakecluster/internal/wire"
	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/server"
)

// readPath returns the request as far as its method and its path describe it.
func (c *call) readPath() (server.Request, error) {
	info := c.info
	segments := strings.Split(strings.Trim(info.Path, "/"), "/")[1:]
	if strings.HasPrefix(strings.TrimLeft(info.Path, "/"), "apis/") {
		segments = segments[1:]
	}
	r := server.Request{
		Verb: server.Verb(info.Verb), User: c.user,
		Resource:  schema.GroupVersionResource{Group: info.APIGroup, Version: segments[0], Resource: info.Resource},
		Namespace: info.Namespace, Name: info.Name, Subresource: info.Subresource,
	}
	segments = segments[1:]
	watchPath := segments[0] == string(server.Watch)
	if watchPath {
		segments = segments[1:]
	} else if r.Verb == server.List || r.Verb == server.Watch {
		r.Name = "" // it came from the field selector
	}
	if r.Resource.Resource == "namespaces" && segments[0] == "namespaces" && r.Name == r.Namespace {
		r.Namespace = ""
	}

	parts := []string{r.Resource.Resource, r.Name, r.Subresource}
	if r.Namespace != "" {
		parts = append([]string{"namespaces", r.Namespace}, parts...)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	switch {
	case !slices.Equal(segments, parts) && r.Subresource != "proxy", watchPath && r.Subresource != "":
		return r, plainError(http.StatusNotFound)
	case r.Verb == "", watchPath && c.r.Method != http.MethodGet:
		return r, plainError(http.StatusMethodNotAllowed)
	case len(path.IsValidPathSegmentName(r.Name)) > 0:
		return r, apierrors.NewBadRequest(fmt.Sprintf("%q cannot be the name of an object", r.Name))
	}
	return r, nil
}

// readOptionsAndBody completes r.
func (c *call) readOptionsAndBody(r *server.Request, query url.Values) (err error) {
	switch r.Verb {
	case server.Get:
		r.ListOptions.ResourceVersion = query.Get("resourceVersion")
		return nil
	case server.List, server.Watch:
		return readListOptions(r, query)
	case server.Delete:
		return c.readDeleteOptions(r, query)
	case server.DeleteCollection:
		return cmp.Or(readListOptions(r, query), c.readDeleteOptions(r, query))
	}

	if err := metav1.Convert_url_Values_To_v1_PatchOptions(&query, &r.Options, nil); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	r.DefaultManager = managerOf(c.r.UserAgent())
	if r.Body, err = c.readBody(); err != nil {
		return err
	}
	if r.Verb == server.Patch {
		r.PatchType = types.PatchType(c.contentType())
		return nil
	}
	r.Options.Force = nil
	if c.contentType() == wire.Protobuf && len(metav1validation.ValidateFieldValidation(nil, r.Options.FieldValidation)) == 0 {
		// Protobuf has no names, so a server drops the fields of a newer client without a word.
		r.Options.FieldValidation = metav1.FieldValidationIgnore
	}
	r.Body, err = c.toJSON(*r, r.Body)
	return err
}

func readListOptions(r *server.Request, query url.Values) error {
	if err := metav1.Convert_url_Values_To_v1_ListOptions(&query, &r.ListOptions, nil); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	r.ListOptions.Watch = r.Verb == server.Watch
	if r.Name != "" { // the old form of a watch, under /watch/
		byName := fields.OneTermEqualSelector("metadata.name", r.Name).String()
		r.Name, r.ListOptions.FieldSelector = "", strings.TrimSuffix(byName+","+r.ListOptions.FieldSelector, ",")
	}
	return nil
}

// readDeleteOptions heeds the query only if there is no body, as a server does.
func (c *call) readDeleteOptions(r *server.Request, query url.Values) error {
	body, err := c.readBody()
	switch {
	case err != nil:
		return err
	case len(body) == 0:
		err = metav1.Convert_url_Values_To_v1_DeleteOptions(&query, &r.DeleteOptions, nil)
	default:
		if body, err = c.toJSON(*r, body); err != nil {
			return err
		}
		err = kjson.UnmarshalCaseSensitivePreserveInts(body, &r.DeleteOptions)
	}
	if kind := r.DeleteOptions.Kind; err == nil && kind != "" && kind != "DeleteOptions" {
		err = fmt.Errorf("the body is a %q", kind)
	}
	if err != nil {
		return apierrors.NewBadRequest("the DeleteOptions cannot be read: " + err.Error())
	}
	return nil
}

// readBody stops at the limit, and does not begin if the client has announced more.
func (c *call) readBody() ([]byte, error) {
	tooLarge := func() error {
		return apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("a body may have %d bytes", decode.MaxRequest))
	}
	if c.r.ContentLength > decode.MaxRequest {
		return nil, tooLarge()
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, decode.MaxRequest))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, tooLarge()
	} else if err != nil {
		return nil, apierrors.NewBadRequest("the body cannot be read: " + err.Error())
	}
	return body, nil
}

func (c *call) contentType() wire.Format {
	mediaType, _, _ := mime.ParseMediaType(cmp.Or(c.r.Header.Get("Content-Type"), string(wire.JSON))) // a malformed one is not served
	return wire.Format(mediaType)
}

func (c *call) toJSON(r server.Request, body []byte) ([]byte, error) {
	format := c.contentType()
	if format != wire.JSON && format != wire.YAML && (format != wire.Protobuf || !c.hasProtobuf(r)) {
		return nil, unsupportedMediaType(fmt.Sprintf("%s cannot be sent as %q: send application/json", r.Resource.Resource, format))
	}
	data, err := format.ToJSON(body)
	if err != nil {
		return nil, apierrors.NewBadRequest(fmt.Sprintf("the body cannot be read as %s: %v", format, err))
	}
	return data, nil
}

// managerOf returns the field manager of a write that names none: the name of the client's program.
func managerOf(userAgent string) string {
	program, _, _ := strings.Cut(userAgent, "/")
	program = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, program)
	return strings.ToValidUTF8(program[:min(len(program), metav1validation.FieldManagerMaxLength)], "")
}
