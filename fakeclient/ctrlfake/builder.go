package ctrlfake

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/internal/server"
)

// NewClientBuilder returns a builder that has scheme, or client-go's for nil, and the
// [Interceptors] for opts. Give it no other scheme, tracker, type converters or interceptors.
//
// Its client is many times as fast as the default one, as the interceptors and the
// simulator share a plain tracker with it. The price is that only the kinds that are
// judged have managedFields and take a server-side apply, and so no custom resource.
func NewClientBuilder(scheme *runtime.Scheme, opts ...admission.Option) *fake.ClientBuilder {
	scheme = cmp.Or(scheme, builtin.Scheme)
	tracker := newTracker(scheme)
	funcs := interceptors{server.New(opts), tracker}.funcs()
	return fake.NewClientBuilder().WithScheme(scheme).WithObjectTracker(tracker).WithInterceptorFuncs(funcs)
}
