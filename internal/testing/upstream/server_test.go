package upstream

import (
	"log/slog"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"
	_ "k8s.io/kubernetes/pkg/apis/batch/install"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	"k8s.io/kubernetes/pkg/capabilities"
)

func TestMain(m *testing.M) {
	klog.SetSlogLogger(slog.New(slog.DiscardHandler))
	capabilities.Setup(true, 0) // --allow-privileged
	if err := utilfeature.DefaultMutableFeatureGate.Set("MaxUnavailableStatefulSet=true"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// toInternal does what the server does on decoding.
func toInternal(obj runtime.Object) runtime.Object {
	obj = obj.DeepCopyObject()
	legacyscheme.Scheme.Default(obj)
	return must(legacyscheme.Scheme.UnsafeConvertToVersion(obj, runtime.InternalGroupVersioner))
}

// readBack does what the server does on storing an object and reading it again.
func readBack(internal, like runtime.Object) runtime.Object {
	version := like.GetObjectKind().GroupVersionKind().GroupVersion()
	written := must(legacyscheme.Scheme.UnsafeConvertToVersion(internal, version))
	return must(legacyscheme.Scheme.UnsafeConvertToVersion(toInternal(written), version))
}
