//go:build go1.25

package controller_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	v1 "github.com/kuberules/kuberules/examples/operator/api/v1"
	"github.com/kuberules/kuberules/examples/operator/internal/controller"
	"github.com/kuberules/kuberules/examples/operator/internal/webhook"
	"github.com/kuberules/kuberules/fakecluster"
)

// docs/guides/operator.md shows this test, which therefore uses nothing of suite_test.go.
func TestADatabaseGetsReady(t *testing.T) {
	scheme := runtime.NewScheme()
	must(t, errors.Join(clientgoscheme.AddToScheme(scheme), v1.AddToScheme(scheme)))

	synctest.Test(t, func(t *testing.T) {
		c := fakecluster.Start(t, fakecluster.Options{
			Load:        []string{"../../config/crd", "../../config/rbac", "../../config/webhook"},
			Controllers: []string{"all"},
		})
		c.HandleService("database-system", "webhook", webhook.New())
		c.SetPods(func(*corev1.Pod) fakecluster.Outcome { return fakecluster.Ready(30 * time.Second) })

		manager, err := ctrl.NewManager(c.ConfigFor("system:serviceaccount:database-system:operator"), ctrl.Options{
			Scheme:     scheme,
			Metrics:    metricsserver.Options{BindAddress: "0"},
			Controller: config.Controller{SkipNameValidation: ptr.To(true)},
		})
		must(t, err)
		must(t, controller.Reconciler{Client: manager.GetClient()}.SetupWithManager(manager))
		stopped := make(chan error)
		go func() { stopped <- manager.Start(t.Context()) }()
		t.Cleanup(func() { must(t, <-stopped) })

		admin, err := client.New(c.Config(), client.Options{Scheme: scheme})
		must(t, err)
		db := &v1.Database{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "orders"}, Spec: v1.DatabaseSpec{Image: "db:1"}}
		must(t, admin.Create(t.Context(), db))

		time.Sleep(time.Hour) // takes milliseconds
		synctest.Wait()       // the operator and the cluster are idle
		must(t, admin.Get(t.Context(), client.ObjectKeyFromObject(db), db))
		if db.Status.Phase != v1.Ready {
			t.Errorf("the Database is not ready: %v", c.Stuck())
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
