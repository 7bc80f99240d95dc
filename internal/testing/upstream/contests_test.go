package upstream

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	repack "k8s.io/kubernetes/pkg/api/v1/endpoints"
	"k8s.io/kubernetes/pkg/apis/apps"
	appsdefaults "k8s.io/kubernetes/pkg/apis/apps/v1"
	appsvalidation "k8s.io/kubernetes/pkg/apis/apps/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/apis/flowcontrol"
	flowvalidation "k8s.io/kubernetes/pkg/apis/flowcontrol/validation"
	"k8s.io/utils/ptr"
	sigsjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/defaults"
	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/manifest"
	"github.com/kuberules/kuberules/statefulset"
	"github.com/kuberules/kuberules/validation"
)

// contests are set up group by group, so that one group's objects do not weigh on
// the collector in the next.
func contests() []func(*testing.B) []contest {
	return []func(*testing.B) []contest{
		statefulSetContests, kindContests, flowSchemaContests, endpointsContests(100), endpointsContests(10_000),
		matchContests, planContests, withServer(dryRunContest), withServer(kubeconformContest),
	}
}

func validateTheirs(set *apps.StatefulSet) field.ErrorList {
	return appsvalidation.ValidateStatefulSet(set, podutil.GetValidationOptionsFromPodTemplate(&set.Spec.Template, nil))
}

func statefulSetContests(b *testing.B) []contest {
	data := recorded.BenchJSON(b, "statefulset")
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		b.Fatal(err)
	}
	bare := recorded.Decode[appsv1.StatefulSet](b, data)
	bareOurs := statefulset.FromAPI(bare)

	wrong := bare.DeepCopy()
	wrong.Spec.Replicas = ptr.To[int32](-1)
	wrong.Spec.Template.Spec.Containers[0].Name = "Not_a_label"
	wrong.Spec.Template.Spec.Containers[0].VolumeMounts[0].Name = "missing"

	validate := func(name string, set *appsv1.StatefulSet, errors int) contest {
		ours, theirs := statefulset.FromAPI(set).DeepCopy(), toInternal(set).(*apps.StatefulSet)
		defaults.StatefulSet(ours)
		return contest{name,
			func() bool { return len(validation.StatefulSet(ours)) == errors },
			func() bool { return len(validateTheirs(theirs)) == errors }}
	}
	defaulted := readBack(toInternal(bare), bare).(*appsv1.StatefulSet)
	defaultedOurs := statefulset.FromAPI(defaulted).DeepCopy()
	return []contest{
		validate("validate a StatefulSet", bare, 0),
		validate("validate a StatefulSet with 3 errors", wrong, 3),
		{"copy and default a StatefulSet",
			func() bool {
				set := bareOurs.DeepCopy()
				defaults.StatefulSet(set)
				return set.Spec.RevisionHistoryLimit != nil
			},
			func() bool {
				set := bare.DeepCopy()
				appsdefaults.SetObjectDefaults_StatefulSet(set)
				return set.Spec.RevisionHistoryLimit != nil
			}},
		{"default a StatefulSet again",
			func() bool { defaults.StatefulSet(defaultedOurs); return true },
			func() bool { appsdefaults.SetObjectDefaults_StatefulSet(defaulted); return true }},
		{"JSON bytes to verdict, StatefulSet",
			func() bool {
				doc, err := manifest.Decode(compact.Bytes())
				return err == nil && len(validation.StatefulSet(doc.Object.(*statefulset.StatefulSet))) == 0
			},
			func() bool {
				set, internal := &appsv1.StatefulSet{}, &apps.StatefulSet{}
				_, err := sigsjson.UnmarshalStrict(compact.Bytes(), set)
				appsdefaults.SetObjectDefaults_StatefulSet(set)
				return err == nil && appsdefaults.Convert_v1_StatefulSet_To_apps_StatefulSet(set, internal, nil) == nil && len(validateTheirs(internal)) == 0
			}},
	}
}

func flowSchemaContests(b *testing.B) []contest {
	api := recorded.Bench[flowcontrolv1.FlowSchema](b, "flowschema")
	ours, theirs := flowschema.FromAPI(api), toInternal(api).(*flowcontrol.FlowSchema)
	return []contest{{"validate a FlowSchema",
		func() bool { return len(validation.FlowSchema(ours)) == 0 },
		func() bool { return len(flowvalidation.ValidateFlowSchema(theirs)) == 0 }}}
}

// manyAddresses continues the pattern of the benchmark object.
func manyAddresses(b *testing.B, count int) *corev1.Endpoints {
	e := recorded.Bench[corev1.Endpoints](b, "endpoints-100")
	subset := &e.Subsets[0]
	for i := 100; i < count; i++ {
		address := corev1.EndpointAddress{
			IP:       fmt.Sprintf("10.244.%d.%d", i%250, i/250+2),
			NodeName: ptr.To(fmt.Sprintf("node-%03d", i%250)),
			TargetRef: &corev1.ObjectReference{
				Kind: "Pod", Namespace: "default", Name: fmt.Sprintf("web-%d", i), UID: types.UID(fmt.Sprintf("00000000-0000-4000-8000-%012d", i)),
			},
		}
		if i%10 == 9 {
			subset.NotReadyAddresses = append(subset.NotReadyAddresses, address)
		} else {
			subset.Addresses = append(subset.Addresses, address)
		}
	}
	legacyscheme.Scheme.Default(e)
	return e
}

func endpointsContests(count int) func(*testing.B) []contest {
	return func(b *testing.B) []contest {
		api := manyAddresses(b, count)
		ours, theirs := endpoints.FromAPI(api), toInternal(api).(*core.Endpoints)
		return []contest{
			{fmt.Sprintf("validate Endpoints, %d addresses", count),
				func() bool { return len(validation.Endpoints(ours)) == 0 },
				func() bool { return len(corevalidation.ValidateEndpointsCreate(theirs)) == 0 }},
			{fmt.Sprintf("`Pack`, %d addresses", count),
				func() bool { return len(endpoints.Pack(ours.Subsets)) == 1 },
				func() bool { return len(repack.RepackSubsets(api.Subsets)) == 1 }},
		}
	}
}

func planContests(b *testing.B) []contest {
	const count = 10_000
	set, now := recorded.Bench[statefulset.StatefulSet](b, "statefulset"), time.Unix(1e9, 0)
	set.Spec.Replicas, set.Status = ptr.To[int32](count), statefulset.Status{CurrentRevision: "old", UpdateRevision: "new"}
	var pods []statefulset.Pod
	for i := range count {
		pods = append(pods, statefulset.Pod{
			Name: fmt.Sprintf("%s-%d", set.Name, i), Revision: "old", Phase: corev1.PodRunning, Ready: true, ReadySince: now.Add(-time.Hour),
		})
	}
	return []contest{{name: "`Plan`, 10000 pods", ours: func() bool {
		step, err := statefulset.Plan(set, pods, now)
		return err == nil && len(step.Actions) > 0
	}}}
}
