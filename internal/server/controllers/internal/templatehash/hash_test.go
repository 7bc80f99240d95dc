package templatehash

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/dump"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// The recorded stories hold the hashes to those of real controllers.

func TestTheDumpIsTheLibrarysOnTheReleaseOfTheLinkedTypes(t *testing.T) {
	if _, later := reflect.TypeFor[corev1.PodCertificateProjection]().FieldByName("UserAnnotations"); later {
		t.Skip("k8s.io/api is newer than v0.34")
	}
	type set struct {
		Spec struct{ Template corev1.PodTemplateSpec }
	}
	template := recorded.Bench[set](t, "statefulset").Spec.Template
	if diff := cmp.Diff(dump.ForHash(template), string(New(feature.Of(34)).dump(&template, nil))); diff != "" {
		t.Error(diff)
	}
}

func TestTheDumpHasTheFieldsOfTheRelease(t *testing.T) {
	template := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Volumes: []corev1.Volume{{VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}}}
	newerFields := newer.Fields{"spec.template.spec.volumes[0].emptyDir.mode": {Value: ptr.To[int32](448)}}
	for _, test := range []struct {
		release     feature.Release
		newerFields newer.Fields
		want        string
	}{
		{31, nil, " ResourceClaims:([]v1.PodResourceClaim)<nil>}}"},
		{35, nil, " HostnameOverride:(*string)<nil> WorkloadRef:(*v1.WorkloadReference)<nil>}}"},
		{37, nil, " Mode:(*int32)<nil>}"},
		{37, newerFields, " Mode:(*int32)448}"},
	} {
		if got := string(New(feature.Of(test.release)).dump(template, test.newerFields)); !strings.Contains(got, test.want) {
			t.Errorf("%s lacks %q: %s", test.release, test.want, got)
		}
	}
}
