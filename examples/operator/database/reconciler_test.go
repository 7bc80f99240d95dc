package database_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/examples/operator/database"
	"github.com/kuberules/kuberules/fakeclient/ctrlfake"
	"github.com/kuberules/kuberules/statefulset"
)

func TestARolloutKeepsTwoPodsReachable(t *testing.T) {
	c := start(t)
	c.change(func(spec *database.Spec) { spec.Image = "db:2" })
	if fewest := c.run(); fewest != 2 {
		t.Errorf("at worst %d pods were reachable:\n%s", fewest, c.sim.Log())
	}
	c.expect("images", c.images(), "db:2", "db:2", "db:2")
	c.expectStage(statefulset.StageComplete)
}

func TestABadImageStopsAtOnePodAndCanBeCorrected(t *testing.T) {
	c := start(t)
	c.sim.SetReady(func(pod *corev1.Pod) bool { return pod.Spec.Containers[0].Image != "db:bad" })
	c.change(func(spec *database.Spec) { spec.Image = "db:bad" })
	c.run()
	c.expect("images", c.images(), "db:1", "db:1", "db:bad")
	c.expect("reachable", c.reachable(), "db-0", "db-1")
	c.expectStage(statefulset.StageUpdating)
	if stuck := c.sim.Stuck(); len(stuck) != 1 || stuck[0].Pod != "db-2" {
		t.Errorf("want the set to wait for db-2, got %v", stuck)
	}

	c.change(func(spec *database.Spec) { spec.Image = "db:2" })
	if fewest := c.run(); fewest != 2 {
		t.Errorf("at worst %d pods were reachable:\n%s", fewest, c.sim.Log())
	}
	c.expect("images", c.images(), "db:2", "db:2", "db:2")
	c.expectStage(statefulset.StageComplete)
}

func TestAScaleDownDeletesOnlyTheSurplusClaims(t *testing.T) {
	c := start(t)
	c.change(func(spec *database.Spec) { spec.Replicas = 1 })
	c.run()
	c.expect("reachable", c.reachable(), "db-0")
	c.expect("claims", c.claims(), "data-db-0 1Gi")
	c.expectStage(statefulset.StageComplete)
}

func TestAResizeRestartsNoPod(t *testing.T) {
	c := start(t)
	before := c.pods()
	c.change(func(spec *database.Spec) { spec.Storage = resource.MustParse("2Gi") })
	if fewest := c.run(); fewest != 3 {
		t.Errorf("at worst %d pods were reachable:\n%s", fewest, c.sim.Log())
	}
	if !slices.EqualFunc(before, c.pods(), func(a, b corev1.Pod) bool { return a.UID == b.UID }) {
		t.Errorf("a pod was made again:\n%s", c.sim.Log())
	}
	c.change(func(spec *database.Spec) { spec.Replicas = 4 })
	c.run()
	c.expect("claims", c.claims(), "data-db-0 2Gi", "data-db-1 2Gi", "data-db-2 2Gi", "data-db-3 2Gi")
	c.expectStage(statefulset.StageComplete)

	c.change(func(spec *database.Spec) { spec.Storage = resource.MustParse("1Gi") })
	c.run()
	c.expectStage(database.StageResizing)
}

func TestADeletedDatabaseLeavesOnlyItsData(t *testing.T) {
	c := start(t)
	c.must(c.Delete(t.Context(), c.database()))
	c.must(c.sim.Settle(t.Context()))
	c.expect("images", c.images())
	c.expect("claims", c.claims(), "data-db-0 1Gi", "data-db-1 1Gi", "data-db-2 1Gi")
}

// testCluster is a fake client, its controllers and the operator.
type testCluster struct {
	client.Client
	t   *testing.T
	sim *ctrlfake.Simulator
}

var name = types.NamespacedName{Namespace: "shop", Name: "db"}

// start returns a cluster in which a Database of 3 is running.
func start(t *testing.T) testCluster {
	c, scheme := testCluster{t: t}, runtime.NewScheme()
	c.must(database.AddToScheme(scheme))
	opts := []admission.Option{admission.For(cluster.MustParse("1.34")), admission.AllKinds()}
	c.Client = ctrlfake.NewClientBuilder(scheme, opts...).WithStatusSubresource(&database.Database{}).Build()
	c.sim = ctrlfake.Simulate(c.Client, opts...)

	c.must(c.Create(t.Context(), &database.Database{
		ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name},
		Spec:       database.Spec{Image: "db:1", Replicas: 3, Storage: resource.MustParse("1Gi")},
	}))
	c.run()
	c.expectStage(statefulset.StageComplete)
	return c
}

// run lets the operator and the controllers take turns until both are done, and returns
// the fewest pods that a client could reach meanwhile.
func (c testCluster) run() (fewest int) {
	fewest = math.MaxInt
	for range 100 {
		before := c.database().Status
		_, err := database.Reconciler{Client: c.Client}.Reconcile(c.t.Context(), reconcile.Request{NamespacedName: name})
		c.must(err)
		busy, err := c.sim.Step(c.t.Context())
		c.must(err)
		if fewest = min(fewest, len(c.reachable())); !busy && c.database().Status == before {
			return fewest
		}
	}
	c.t.Fatalf("the operator and the controllers are still busy:\n%s", c.sim.Log())
	return 0
}

func (c testCluster) database() *database.Database {
	db := new(database.Database)
	c.must(c.Get(c.t.Context(), name, db))
	return db
}

func (c testCluster) change(edit func(*database.Spec)) {
	db := c.database()
	edit(&db.Spec)
	c.must(c.Update(c.t.Context(), db))
}

func (c testCluster) pods() []corev1.Pod {
	var pods corev1.PodList
	c.must(c.List(c.t.Context(), &pods))
	return pods.Items
}

func (c testCluster) images() (images []string) {
	for _, pod := range c.pods() {
		images = append(images, pod.Spec.Containers[0].Image)
	}
	return images
}

func (c testCluster) claims() (sizes []string) {
	var claims corev1.PersistentVolumeClaimList
	c.must(c.List(c.t.Context(), &claims))
	for _, claim := range claims.Items {
		sizes = append(sizes, fmt.Sprint(claim.Name, " ", claim.Status.Capacity.Storage()))
	}
	return sizes
}

func (c testCluster) reachable() (pods []string) {
	var endpoints corev1.Endpoints
	c.must(c.Get(c.t.Context(), name, &endpoints))
	for _, subset := range endpoints.Subsets {
		for _, address := range subset.Addresses {
			pods = append(pods, address.TargetRef.Name)
		}
	}
	return pods
}

func (c testCluster) expect(what string, got []string, want ...string) {
	c.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		c.t.Fatalf("%s (-want +got):\n%s\n%s", what, diff, c.sim.Log())
	}
}

func (c testCluster) expectStage(want statefulset.Stage) {
	c.t.Helper()
	if got := c.database().Status; got.Stage != want {
		c.t.Fatalf("want the stage %s, got %v; stuck: %v", want, got, c.sim.Stuck())
	}
}

func (c testCluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
