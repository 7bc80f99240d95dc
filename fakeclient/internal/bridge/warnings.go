package bridge

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/validation"
)

// ControllerManager is the field manager of the simulated controllers.
const ControllerManager = "kube-controller-manager"

// A Listener is told of each warning, and of the object that it is for.
type Listener func(kind, namespace, name string, warning validation.Warning)

// Listen returns the option that adds a listener.
func Listen(listener Listener) admission.Option {
	return func(set *options.Set) { set.Write.Fakes = append(listeners(set), listener) }
}

func listeners(set *options.Set) []Listener {
	all, _ := set.Write.Fakes.([]Listener)
	return all
}

// reportWarnings calls the listeners, except for the writes of the controllers, which a test cannot change.
func (l *Link) reportWarnings(r Resource, req server.Request, response server.Response) {
	if len(l.listeners) == 0 || req.Options.FieldManager == ControllerManager {
		return
	}
	name, warnings := req.Name, response.Warnings
	if body, ok := req.Object.(Object); ok && name == "" {
		name = body.GetName()
	}
	if obj := response.Object; obj != nil && obj.Kind != nil {
		name, warnings = obj.Typed.GetName(), append(warnings, l.droppedFields(r, req, obj)...)
	}
	for _, warning := range report.Export[validation.Warning](warnings) {
		for _, listener := range l.listeners {
			listener(r.Kind, req.Namespace, name, warning)
		}
	}
}

// droppedFields warns of the fields that a request has sent and the fake's Go type lacks.
func (l *Link) droppedFields(r Resource, req server.Request, stored *server.Object) []report.Warning {
	sent := req.Body
	if _, isUnstructured := req.Object.(runtime.Unstructured); isUnstructured {
		sent, _ = json.Marshal(req.Object) // the server has read it as JSON
	}
	if len(sent) == 0 || (len(stored.Newer) == 0 && stored.Kind.Schema == nil) {
		return nil
	}
	var native Object
	err := l.Exclusively(func() (err error) {
		native, err = l.backing.Native(r, stored)
		return err
	})
	if _, isUnstructured := native.(runtime.Unstructured); isUnstructured || err != nil {
		return nil
	}
	data, _ := stored.JSON() // Native has had it
	unknown, _ := kjson.UnmarshalStrict(data, Another(native))
	settings := l.Server.Settings()
	c := settings.Collector()
	for _, path := range decode.Paths(unknown) {
		// A field that the request does not name is a default, or has been warned of.
		if name := path[strings.LastIndex(path, ".")+1:]; bytes.Contains(sent, []byte(name)) {
			c.Warn(report.DroppedField, report.Root(path), "the fake's %T has no field %s, so a typed read lacks it and a typed update drops it: use a newer version of the type, or an unstructured object", native, strconv.Quote(name))
		}
	}
	return c.Warnings
}
