package admission_test

import (
	"fmt"
	"maps"
	goruntime "runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/internal/report"
)

// wrongAtScale has objects of n items, in which every item is wrong or alike.
func wrongAtScale() map[string]func(n int) runtime.Object {
	inPod := func(fill func(spec *corev1.PodSpec, i int)) func(int) runtime.Object {
		return func(n int) runtime.Object {
			set := webSet()
			for i := range n {
				fill(&set.Spec.Template.Spec, i)
			}
			return set
		}
	}
	return map[string]func(int) runtime.Object{
		"addresses": func(n int) runtime.Object {
			addresses := slices.Repeat([]endpoints.Address{{IP: "127.000.0.1"}}, 5*n)
			return &endpoints.Endpoints{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Subsets: []endpoints.Subset{{Addresses: addresses, NotReadyAddresses: addresses}}}
		},
		"env": inPod(func(s *corev1.PodSpec, _ int) {
			s.Containers[0].Env = append(s.Containers[0].Env, corev1.EnvVar{Name: "A=B"})
		}),
		"ports": inPod(func(s *corev1.PodSpec, _ int) {
			s.Containers[0].Ports = append(s.Containers[0].Ports, corev1.ContainerPort{Name: "p", ContainerPort: 80, HostPort: 80})
		}),
		"volumes": inPod(func(s *corev1.PodSpec, i int) {
			name := fmt.Sprint("Bad", i)
			s.Volumes = append(s.Volumes, corev1.Volume{Name: name})
			s.Containers[0].VolumeMounts = append(s.Containers[0].VolumeMounts, corev1.VolumeMount{Name: name})
			s.Containers[0].VolumeDevices = append(s.Containers[0].VolumeDevices, corev1.VolumeDevice{Name: name})
		}),
		"files": inPod(func(s *corev1.PodSpec, i int) {
			if i == 0 {
				s.Volumes = []corev1.Volume{{Name: "v", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{}}}}
			}
			s.Volumes[0].Secret.Items = append(s.Volumes[0].Secret.Items, corev1.KeyToPath{Path: "a"})
		}),
		"containers": inPod(func(s *corev1.PodSpec, i int) {
			limits := corev1.ResourceList{corev1.ResourceName(fmt.Sprint("example.com/r", i)): resource.MustParse("1m")}
			s.InitContainers = append(s.InitContainers, corev1.Container{Name: "app", Resources: corev1.ResourceRequirements{Limits: limits}})
			s.Resources = &corev1.ResourceRequirements{}
		}),
		"constraints": inPod(func(s *corev1.PodSpec, _ int) {
			s.TopologySpreadConstraints = append(s.TopologySpreadConstraints, corev1.TopologySpreadConstraint{})
		}),
		"owners": func(n int) runtime.Object {
			set := webSet()
			for i := range n {
				set.OwnerReferences = append(set.OwnerReferences, metav1.OwnerReference{Name: strconv.Itoa(i), Controller: ptr.To(true)})
			}
			set.OwnerReferences[0].Name = strings.Repeat("n", 20*n) // no message may repeat it
			return set
		},
		"long names": func(n int) runtime.Object {
			set, long := webSet(), strings.Repeat("n", 20*n)
			secret := &corev1.SecretVolumeSource{SecretName: long}
			for i := range n {
				secret.Items = append(secret.Items, corev1.KeyToPath{Path: strconv.Itoa(i / 2)})
			}
			set.Spec.Template.Spec.Volumes = []corev1.Volume{{Name: long, VolumeSource: corev1.VolumeSource{Secret: secret}}}
			return set
		},
	}
}

// everyOperation returns the number of errors of the create.
func everyOperation(obj, small runtime.Object) int {
	result, _ := admission.Create(obj, admission.Strict())
	_, _ = admission.Update(obj, small, admission.Strict())
	_, _ = admission.Diff(obj, obj)
	return len(result.Errors)
}

func TestMemoryGrowsLinearly(t *testing.T) {
	for name, build := range wrongAtScale() {
		allocated := func(n int) float64 {
			obj, small := build(n), build(1)
			var before, after goruntime.MemStats
			goruntime.ReadMemStats(&before)
			if errs := everyOperation(obj, small); errs < min(n, report.MaxFindings) {
				t.Errorf("%s: only %d errors for %d wrong items", name, errs, n)
			}
			goruntime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if growth := allocated(2000) / allocated(200); growth > 20 {
			t.Errorf("%s: ten times the items take %.0f times the memory", name, growth)
		}
	}
}

// Each of these objects has one long list whose elements are looked up in another. That takes
// a fraction of a second, and half a minute or more if each lookup is a search.
func TestLookupsAreNotQuadratic(t *testing.T) {
	const limit = 10 * time.Second
	name := metav1.ObjectMeta{Name: "a"}
	role := &rbacv1.ClusterRole{ObjectMeta: name, AggregationRule: &rbacv1.AggregationRule{ClusterRoleSelectors: make([]metav1.LabelSelector, 100_000)}}
	quota := &corev1.ResourceQuota{ObjectMeta: name, Spec: corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{}}}
	for i := range 10_000 {
		quota.Spec.Hard[corev1.ResourceName(fmt.Sprint("count/r", i))] = resource.Quantity{}
		quota.Spec.Scopes = append(quota.Spec.Scopes, corev1.ResourceQuotaScopeTerminating)
	}
	service := &corev1.Service{ObjectMeta: name, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}
	for i := range 150_000 {
		service.Spec.ExternalIPs = append(service.Spec.ExternalIPs, fmt.Sprintf("010.%03d.%03d.%03d", i>>16, i>>8&255, i&255))
	}
	pod := &corev1.Pod{ObjectMeta: name}
	for i := range 50_000 {
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: fmt.Sprintf("c%06d", i), Image: "a:1"})
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{Name: pod.Spec.Containers[i].Name})
	}

	for _, test := range []struct {
		reason string
		write  func() error
	}{
		{"the selectors of a ClusterRole", func() error { return errorOf(admission.Update(role, role)) }},
		{"the scopes of a ResourceQuota", func() error { return errorOf(admission.Create(quota)) }},
		{"the addresses that an update keeps", func() error { return errorOf(admission.Update(service, service)) }},
		{"the statuses of a pod's containers", func() error { return errorOf(admission.UpdateStatus(pod, pod)) }},
	} {
		start := time.Now()
		if err := test.write(); err != nil || time.Since(start) > limit {
			t.Errorf("%s: took %v, with the error %v", test.reason, time.Since(start), err)
		}
	}
}

// BenchmarkScale shows time for each item at the usual size and at ten times that.
// There are ten addresses for each n.
func BenchmarkScale(b *testing.B) {
	builders := wrongAtScale()
	for _, name := range slices.Sorted(maps.Keys(builders)) {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				obj, small := builders[name](n), builders[name](1)
				b.ReportAllocs()
				for b.Loop() {
					everyOperation(obj, small)
				}
			})
		}
	}
}
