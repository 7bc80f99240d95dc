package contract

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/ctrlfake"
	"github.com/kuberules/kuberules/fakeclient/internal/server"
)

func TestTheBuilderAppliesOnlyToJudgedKinds(t *testing.T) {
	apply := func(opts ...admission.Option) error {
		return ctrlfake.NewClientBuilder(nil, opts...).Build().Apply(t.Context(), applycorev1.ConfigMap("settings", namespace), client.FieldOwner("test"))
	}
	check(t, apply(admission.AllKinds()))
	if err := apply(); !apierrors.IsBadRequest(err) || !strings.Contains(err.Error(), "AllKinds") {
		t.Errorf("got %v, want a refusal that says what to do", err)
	}
}

func TestTheBuilderTakesAKindThatItsSchemeLacks(t *testing.T) {
	c := ctrlfake.NewClientBuilder(runtime.NewScheme()).Build()
	set := must(server.Unstructured(web(), kindOf[*appsv1.StatefulSet]()))(t)
	set.SetNamespace(namespace)
	check(t, c.Create(t.Context(), set))
	set.SetLabels(map[string]string{"tier": "front"})
	check(t, c.Update(t.Context(), set))

	sets := new(unstructured.UnstructuredList)
	sets.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("StatefulSetList"))
	if check(t, c.List(t.Context(), sets, client.HasLabels{"tier"})); len(sets.Items) != 1 || sets.Items[0].GetGeneration() != 1 {
		t.Errorf("the list is %v", sets.Items)
	}
}

func TestAStatusCanBeWrittenToASetThatAFakeStartsWith(t *testing.T) {
	_, stored := runtimeWithWeb(t) // which states no kind
	for name, c := range map[string]client.Client{
		"a plain tracker":  withPlainTracker().WithObjects(stored.DeepCopy()).WithInterceptorFuncs(ctrlfake.Interceptors()).Build(),
		"NewClientBuilder": ctrlfake.NewClientBuilder(nil).WithObjects(stored.DeepCopy()).Build(),
	} {
		set, sets := stored.DeepCopy(), new(appsv1.StatefulSetList)
		set.Status.Replicas = 1
		check(t, c.Status().Update(t.Context(), set))
		if err := c.List(t.Context(), sets); err != nil || sets.Items[0].Status.Replicas != 1 {
			t.Errorf("with %s the list is %v, %v", name, sets.Items, err)
		}
	}
}

func TestTheBuilderTakesAnUnstructuredStatusForATypedObject(t *testing.T) {
	c, pod, pods := ctrlfake.NewClientBuilder(nil).Build(), new(corev1.Pod), new(corev1.PodList)
	pod.Name = "web"
	check(t, c.Create(t.Context(), pod))
	pod.Status.Phase = corev1.PodRunning
	check(t, c.Status().Update(t.Context(), must(server.Unstructured(pod, kindOf[*corev1.Pod]()))(t)))
	if err := c.List(t.Context(), pods); err != nil || pods.Items[0].Status.Phase != corev1.PodRunning {
		t.Errorf("the list is %v, %v", pods.Items, err)
	}
}

func TestTheBuilderTakesANilContextAsTheFakeDoes(t *testing.T) {
	c, pod := ctrlfake.NewClientBuilder(nil).Build(), new(corev1.Pod)
	pod.Name = "web"
	//nolint:staticcheck // Which is the test.
	for _, err := range []error{c.Create(nil, pod), c.Get(nil, client.ObjectKeyFromObject(pod), pod), c.Status().Update(nil, pod)} {
		check(t, err)
	}
}
