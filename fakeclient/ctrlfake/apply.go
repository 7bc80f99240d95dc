package ctrlfake

import (
	"cmp"
	"context"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/kuberules/kuberules/fakeclient/internal/bridge"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/server"
)

// applyCall is a call of Apply, on a client or on one of its subresources.
type applyCall struct {
	client.ApplyOptions
	subresource string
	// config names the object and gets the response. body is sent in its place, unless it is nil.
	config, body runtime.ApplyConfiguration
}

func (i *interceptors) apply(_ context.Context, fake client.WithWatch, config runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
	a := applyCall{config: config}
	a.ApplyOptions.ApplyOptions(opts)
	return i.run(fake, a)
}

func (i *interceptors) run(fake client.Client, a applyCall) error {
	if request.IsNil(a.config) {
		return bridge.Nil("configuration")
	}
	obj := new(unstructured.Unstructured)
	data, err := json.Marshal(a.config)
	if err == nil {
		err = json.Unmarshal(data, &obj.Object)
	}
	if err != nil {
		return request.BadRequest("the configuration is not JSON: %v", err)
	}
	c, err := i.newCall(fake, server.Patch, obj, a.subresource)
	if err != nil {
		return err
	}
	c.PatchType, c.Options = types.ApplyPatchType, *a.AsPatchOptions()
	if c.Body, err = json.Marshal(cmp.Or(a.body, a.config)); err != nil {
		return err
	}
	return c.answerInto(a.config)
}

// interceptSubresourceApply sets the SubResourceApply that a newer controller-runtime
// has. The oldest that we build with cannot name its types, hence the reflection.
func (i *interceptors) interceptSubresourceApply(funcs *interceptor.Funcs) {
	field := reflect.ValueOf(funcs).Elem().FieldByName("SubResourceApply")
	if !field.IsValid() {
		return
	}
	field.Set(reflect.MakeFunc(field.Type(), func(args []reflect.Value) []reflect.Value {
		c, a := args[1].Interface().(client.Client), applyCallOf(args[4])
		a.subresource = args[2].String()
		a.config, _ = args[3].Interface().(runtime.ApplyConfiguration)
		err := i.run(c, a)
		return []reflect.Value{reflect.ValueOf(&err).Elem()}
	}))
}

// applyCallOf adds up a []client.SubResourceApplyOption.
func applyCallOf(opts reflect.Value) applyCall {
	method, _ := opts.Type().Elem().MethodByName("ApplyToSubResourceApply")
	sum := reflect.New(method.Type.In(0).Elem())
	for _, opt := range opts.Seq2() {
		opt.MethodByName(method.Name).Call([]reflect.Value{sum})
	}
	a := applyCall{ApplyOptions: sum.Elem().FieldByName("ApplyOptions").Interface().(client.ApplyOptions)}
	a.body, _ = sum.Elem().FieldByName("SubResourceBody").Interface().(runtime.ApplyConfiguration)
	return a
}
