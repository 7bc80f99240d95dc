package kuberules_test

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	examplev1 "github.com/kuberules/kuberules/examples/operator/api/v1"
	"github.com/kuberules/kuberules/fakecluster"
)

func Example() {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "web"}}
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	set.Spec.Template.Labels = map[string]string{"app": "wbe"}
	set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "web", Image: "nginx:1.29"}}
	_, err := admission.Create(set, admission.For(cluster.MustParse("1.37")))
	fmt.Println(err)
	// Output:
	// StatefulSet.apps "web" is invalid: spec.template.metadata.labels: Invalid value: the selector does not match these labels: make the two agree
}

func TestReadmeClusterServesAManager(t *testing.T) {
	t.Chdir("examples/operator")
	scheme := runtime.NewScheme()
	if err := examplev1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	c := fakecluster.Start(t, fakecluster.Options{Load: []string{"config/crd"}, Controllers: []string{"all"}})
	manager, err := ctrl.NewManager(c.Config(), ctrl.Options{Scheme: scheme})
	if err != nil {
		t.Fatal(err)
	}
	db := &examplev1.Database{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "orders"}, Spec: examplev1.DatabaseSpec{Image: "db:1"}}
	if err := manager.GetClient().Create(t.Context(), db); err != nil || db.UID == "" {
		t.Errorf("got the uid %q and %v, want a stored Database", db.UID, err)
	}
}
