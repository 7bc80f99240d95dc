// Fakes uses both fake clients, as an outside importer.
package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kuberules/kuberules/fakeclient"
	"github.com/kuberules/kuberules/fakeclient/ctrlfake"
)

func main() {
	ctx := context.Background()
	noSpec := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apps/v1", "kind": "StatefulSet",
		"metadata": map[string]any{"namespace": "shop", "name": "web"},
	}}

	sets := fakeclient.Install(dynamicfake.NewSimpleDynamicClient(scheme.Scheme)).Resource(appsv1.SchemeGroupVersion.WithResource("statefulsets"))
	_, err := sets.Namespace("shop").Create(ctx, noSpec, metav1.CreateOptions{})
	fmt.Println("client-go:", apierrors.ReasonForError(err))

	err = fake.NewClientBuilder().WithInterceptorFuncs(ctrlfake.Interceptors()).Build().Create(ctx, noSpec)
	fmt.Println("controller-runtime:", apierrors.ReasonForError(err))
}
