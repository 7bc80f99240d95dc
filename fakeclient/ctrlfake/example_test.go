package ctrlfake_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/ctrlfake"
)

func ExampleNewClientBuilder() {
	client := ctrlfake.NewClientBuilder(nil, admission.AllKinds()).Build()

	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "Settings"}}
	fmt.Println("invalid:", apierrors.IsInvalid(client.Create(context.Background(), settings)))
	// Output: invalid: true
}

func ExampleInterceptors() {
	client := fake.NewClientBuilder().WithInterceptorFuncs(ctrlfake.Interceptors()).Build()

	db := &corev1.Endpoints{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db"},
		Subsets: []corev1.EndpointSubset{{
			Addresses: []corev1.EndpointAddress{{IP: "10.0.0.1"}},
			Ports:     []corev1.EndpointPort{{Port: 5432}},
		}},
	}
	err := client.Create(context.Background(), db)
	fmt.Println(db.Subsets[0].Ports[0].Protocol, err)

	db.Subsets[0].Addresses[0].IP = "127.0.0.1"
	fmt.Println("invalid:", apierrors.IsInvalid(client.Update(context.Background(), db)))
	// Output:
	// TCP <nil>
	// invalid: true
}
