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

	"github.com/kuberules/kuberules/fakeclient/internal/server"
	"github.com/kuberules/kuberules/internal/request"
)

// application is a call of Apply, on a client or on one of its subresources.
type application struct {
	client.ApplyOptions
	subresource string
	// config names the object and gets the response. body is sent in its place, unless it is nil.
	config, body runtime.ApplyConfiguration
}

func (i interceptors) apply(ctx context.Context, c client.WithWatch, config runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
	a := application{config: config}
	a.ApplyOptions.ApplyOptions(opts)
	return i.run(ctx, c, a, func() error { return c.Apply(ctx, config, opts...) })
}

func (i interceptors) run(ctx context.Context, c client.Client, a application, fake func() error) error {
	if request.IsNil(a.config) {
		return server.Nil("configuration")
	}
	obj := new(unstructured.Unstructured)
	if data, err := json.Marshal(a.config); err != nil || json.Unmarshal(data, &obj.Object) != nil {
		return fake()
	}
	return i.route(ctx, c, obj, a.subresource, fake, func(call *call) (err error) {
		call.PatchType, call.Options = types.ApplyPatchType, *a.AsPatchOptions()
		if call.Patch, err = json.Marshal(cmp.Or(a.body, a.config)); err != nil {
			return err
		}
		return call.answerInto(i.server.Patch, a.config)
	})
}

// interceptSubresourceApply sets the SubResourceApply that a newer controller-runtime
// has. The oldest that we build with cannot name its types, hence the reflection.
func (i interceptors) interceptSubresourceApply(funcs *interceptor.Funcs) {
	field := reflect.ValueOf(funcs).Elem().FieldByName("SubResourceApply")
	if !field.IsValid() {
		return
	}
	field.Set(reflect.MakeFunc(field.Type(), func(args []reflect.Value) []reflect.Value {
		ctx, _ := args[0].Interface().(context.Context)
		c, a := args[1].Interface().(client.Client), applicationOf(args[4])
		a.subresource = args[2].String()
		a.config, _ = args[3].Interface().(runtime.ApplyConfiguration)
		err := i.run(ctx, c, a, func() error {
			apply := reflect.ValueOf(c.SubResource(a.subresource)).MethodByName("Apply")
			err, _ := apply.CallSlice([]reflect.Value{args[0], args[3], args[4]})[0].Interface().(error)
			return err
		})
		return []reflect.Value{reflect.ValueOf(&err).Elem()}
	}))
}

// applicationOf adds up a []client.SubResourceApplyOption.
func applicationOf(opts reflect.Value) application {
	method, _ := opts.Type().Elem().MethodByName("ApplyToSubResourceApply")
	sum := reflect.New(method.Type.In(0).Elem())
	for _, opt := range opts.Seq2() {
		opt.MethodByName(method.Name).Call([]reflect.Value{sum})
	}
	a := application{ApplyOptions: sum.Elem().FieldByName("ApplyOptions").Interface().(client.ApplyOptions)}
	a.body, _ = sum.Elem().FieldByName("SubResourceBody").Interface().(runtime.ApplyConfiguration)
	return a
}
