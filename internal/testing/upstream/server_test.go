package upstream

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/apiserver/pkg/warning"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	"k8s.io/kubernetes/pkg/capabilities"
	setregistry "k8s.io/kubernetes/pkg/registry/apps/statefulset"
	endpointregistry "k8s.io/kubernetes/pkg/registry/core/endpoint"
	podregistry "k8s.io/kubernetes/pkg/registry/core/pod"
	templateregistry "k8s.io/kubernetes/pkg/registry/core/podtemplate"
	schemaregistry "k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"

	"github.com/kuberules/kuberules/internal/testing/mutate"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

func TestMain(m *testing.M) {
	klog.SetSlogLogger(slog.New(slog.DiscardHandler))
	capabilities.Setup(true, 0) // --allow-privileged
	setMaxUnavailable(true)
	os.Exit(m.Run())
}

func setMaxUnavailable(on bool) {
	if err := utilfeature.DefaultMutableFeatureGate.SetFromMap(map[string]bool{"MaxUnavailableStatefulSet": on}); err != nil {
		panic(err)
	}
}

// answer is what is compared: causes as a sorted set, the paths of warnings sorted.
type answer struct {
	causes   []recorded.Cause
	warnings []string
	stored   runtime.Object
	// crashed is set where Kubernetes' code panics, and a server gives no answer.
	crashed bool
}

// warningSet gathers warnings as the server does: each text once.
type warningSet map[string]bool

func (w warningSet) AddWarning(_, text string) { w[text] = true }

var warningPath = regexp.MustCompile(`^([a-z]\w*(?:\.\w+|\[[^]]*\])*): `)

func (w warningSet) paths() []string {
	var paths []string
	for text := range w {
		paths = append(paths, strings.TrimSuffix(warningPath.FindString(text), ": "))
	}
	slices.Sort(paths)
	return paths
}

func strategies(obj runtime.Object) (rest.RESTCreateUpdateStrategy, rest.RESTUpdateStrategy) {
	switch obj.(type) {
	case *corev1.Endpoints:
		return endpointregistry.Strategy, nil
	case *corev1.Pod:
		return podregistry.Strategy, nil
	case *corev1.PodTemplate:
		return templateregistry.Strategy, nil
	case *appsv1.StatefulSet:
		return setregistry.Strategy, setregistry.StatusStrategy
	}
	return schemaregistry.Strategy, schemaregistry.StatusStrategy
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

// serve answers a request with the server's own strategies, and the few steps
// around them that belong to its HTTP handlers and its store.
func serve(req mutate.Request) (a answer) {
	defer func() { a.crashed = recover() != nil }()
	obj, warnings := toInternal(req.Object), warningSet{}
	m := obj.(metav1.Object)
	ctx := warning.WithWarningRecorder(request.WithNamespace(context.Background(), m.GetNamespace()), warnings)
	dropRepeatedOwners(m, warnings)

	main, status := strategies(req.Object)
	var err error
	if req.Op == "create" {
		rest.WipeObjectMetaSystemFields(m)
		m.SetUID("stored")
		m.SetCreationTimestamp(metav1.Now())
		if m.GetName() == "" && m.GetGenerateName() != "" {
			name := main.GenerateName(m.GetGenerateName())
			m.SetName(name[:len(name)-5] + "xxxxx")
		}
		err = rest.BeforeCreate(main, ctx, obj)
		m.SetUID("")
		m.SetCreationTimestamp(metav1.Time{})
	} else {
		old := toInternal(readBack(toInternal(req.Old), req.Old))
		old.(metav1.Object).SetResourceVersion("1")
		m.SetResourceVersion("1")
		if req.Op == "update" {
			status = main
		}
		err = rest.BeforeUpdate(status, ctx, obj, old)
		m.SetResourceVersion("")
	}

	if err != nil {
		return answer{causes: causesOf(err), warnings: warnings.paths()}
	}
	return answer{warnings: warnings.paths(), stored: readBack(obj, req.Object)}
}

func dropRepeatedOwners(m metav1.Object, warnings warningSet) {
	var distinct []metav1.OwnerReference
	for _, owner := range m.GetOwnerReferences() {
		if slices.ContainsFunc(distinct, func(o metav1.OwnerReference) bool { return equality.Semantic.DeepEqual(o, owner) }) {
			warnings.AddWarning("", "repeated owners")
		} else {
			distinct = append(distinct, owner)
		}
	}
	m.SetOwnerReferences(distinct)
}

func causesOf(err error) []recorded.Cause {
	var status *apierrors.StatusError
	if !errors.As(err, &status) || !apierrors.IsInvalid(err) {
		return []recorded.Cause{{Type: err.Error()}}
	}
	var all recorded.Answer
	for _, cause := range status.ErrStatus.Details.Causes {
		all.Errors = append(all.Errors, recorded.Cause{Field: cause.Field, Type: string(cause.Type)})
	}
	return all.Causes()
}
