package ctrlfake_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	applyappsv1 "k8s.io/client-go/applyconfigurations/apps/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	applymetav1 "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/fakeclient/ctrlfake"
	"github.com/kuberules/kuberules/patch"
)

// reconcile applies desired, unless that would change nothing.
func reconcile(ctx context.Context, c client.Client, desired *applyappsv1.StatefulSetApplyConfiguration) (admission.Effect, error) {
	const manager = "db-operator"
	live := new(appsv1.StatefulSet)
	err := c.Get(ctx, client.ObjectKey{Namespace: *desired.Namespace, Name: *desired.Name}, live)
	if apierrors.IsNotFound(err) {
		live = nil
	} else if err != nil {
		return "", err
	}
	config, err := json.Marshal(desired)
	if err != nil {
		return "", err
	}
	changes, err := patch.Diff(config, live, manager, patch.Force())
	switch {
	case err != nil:
		return "", err // the server would refuse it
	case changes.Effect == admission.NoChange:
		return changes.Effect, nil
	case changes.Effect == admission.NeedsRecreation:
		return changes.Effect, fmt.Errorf("the set must be created again: %v", changes.Fields)
	}
	return changes.Effect, c.Apply(ctx, desired, client.FieldOwner(manager), client.ForceOwnership)
}

// A reconcile loop that applies and settles, while others write to the same set.
func Example_reconcile() {
	ctx := context.Background()
	c := fake.NewClientBuilder().WithReturnManagedFields().WithInterceptorFuncs(ctrlfake.Interceptors()).Build()
	run := func(image string) {
		labels := map[string]string{"app": "db"}
		pod := applycorev1.PodSpec().WithContainers(applycorev1.Container().WithName("db").WithImage(image))
		fmt.Println(reconcile(ctx, c, applyappsv1.StatefulSet("db", "shop").WithSpec(applyappsv1.StatefulSetSpec().
			WithSelector(applymetav1.LabelSelector().WithMatchLabels(labels)).
			WithTemplate(applycorev1.PodTemplateSpec().WithLabels(labels).WithSpec(pod)))))
	}
	run("db:1")
	run("db:1")

	set := new(appsv1.StatefulSet)
	set.Namespace, set.Name = "shop", "db"
	scaleUp := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":5}}`))
	if err := c.Patch(ctx, set, scaleUp, client.FieldOwner("autoscaler")); err != nil {
		log.Fatal(err)
	}
	run("db:1")
	run("db:2")
	run("db:2")
	// Output:
	// creates the object <nil>
	// none <nil>
	// none <nil>
	// rolls the pods <nil>
	// none <nil>
}
