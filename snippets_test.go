package kuberules_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/fakeclient/ctrlfake"
	"github.com/kuberules/kuberules/fakecluster"
	"github.com/kuberules/kuberules/manifest"
	"github.com/kuberules/kuberules/statefulset/statefulsettest"
	"github.com/kuberules/kuberules/validation"
)

// This file runs the manual's Go code that no Example has.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func buildSet(image string) *appsv1.StatefulSet {
	labels := map[string]string{"app": "web"}
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"}}
	set.Spec.ServiceName = "web"
	set.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels}
	set.Spec.Template.Labels = labels
	set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "web", Image: image}}
	return set
}

func TestSnippetOfAUnitTest(t *testing.T) {
	created, err := admission.Create(buildSet("app:1"), admission.Strict())
	if err != nil {
		t.Fatal(err) // every error at once, with the server's field paths
	}
	for _, w := range created.Warnings {
		t.Error(w)
	}
	// The next version must be able to replace this one.
	if _, err := admission.Update(buildSet("app:2"), created.Object); err != nil {
		t.Error(err)
	}
}

func TestSnippetOfAnEmbeddedTemplate(t *testing.T) {
	template := buildSet("app:1").Spec.Template
	template.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}
	claim := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data"}}
	claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}

	spec := field.NewPath("spec")
	errs := validation.PodTemplate(&template, spec.Child("template"), validation.WithClaimTemplates(claim))
	errs = append(errs, validation.ClaimTemplate(&claim, spec.Child("storage"))...)

	if len(errs) != 1 || errs[0].Field != "spec.storage.spec.resources.requests[storage]" {
		t.Errorf("got %v, want only the missing size", errs)
	}
}

func TestSnippetOfRandomObjects(t *testing.T) {
	addLabel := func(set *appsv1.StatefulSet) { metav1.SetMetaDataLabel(&set.ObjectMeta, "team", "shop") }
	rapid.Check(t, func(t *rapid.T) {
		set := statefulsettest.StatefulSet().Draw(t, "set").ToAPI()
		addLabel(set)
		if _, err := admission.Create(set); err != nil {
			t.Fatal(err)
		}
	})
}

func TestSnippetOfARelease(t *testing.T) {
	obj := buildSet("app:1")
	config, err := cluster.Parse("v1.33.4-eks-1a2b3c") // as a server reports its version
	must(t, err)
	config, err = config.WithGates("ImageVolume=true") // as its --feature-gates
	must(t, err)
	_, err = admission.Create(obj, admission.For(config))
	must(t, err)
}

func TestSnippetOfEnvtest(t *testing.T) {
	paths := []string{"examples/operator/config/crd"}
	c := fakecluster.Start(t, fakecluster.Options{Cluster: cluster.MustParse("1.34")})
	env := &envtest.Environment{Config: c.Config(), UseExistingCluster: ptr.To(true), CRDDirectoryPaths: paths}

	_, err := env.Start()
	must(t, err)
	defer func() { must(t, env.Stop()) }()
	if len(env.CRDs) != 1 || env.CRDs[0].Name != "databases.example.com" {
		t.Errorf("envtest has installed %v, want the definition of Database", env.CRDs)
	}
}

func TestSnippetOfTheSimulator(t *testing.T) {
	scheme, ctx := scheme.Scheme, t.Context()
	c := ctrlfake.NewClientBuilder(scheme).Build()
	sim := ctrlfake.Simulate(c) // for client-go: fakeclient.Simulate(fakeclient.Install(clientset))
	sim.SetReady(func(pod *corev1.Pod) bool { return pod.Spec.Containers[0].Image != "app:bad" })
	must(t, c.Create(ctx, buildSet("app:bad")))
	must(t, sim.Settle(ctx))
	stuck := sim.Stuck() // the set waits for its first pod

	if len(stuck) != 1 || stuck[0].Pod != "web-0" {
		t.Errorf("got %v, want a wait for web-0", stuck)
	}
}

func Example_manifest() {
	release := cluster.MustParse("1.37")
	file := strings.NewReader("apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports: [{port: 80000, targetPort: 80}]\n")
	reader := manifest.Reader{Cluster: release, AllKinds: true}
	for doc, err := range reader.Read(file) {
		if err != nil {
			fmt.Println(err) // The next document follows.
			continue
		}
		result, _ := admission.Create(doc.Unstructured(), admission.For(release), validation.ObjectPaths())
		for _, e := range result.Errors {
			fmt.Println(doc.Position(e.Field), e)
		}
	}
	// Output: 5:12 spec.ports[0].port: Invalid value: 80000: use a number from 1 to 65535
}
