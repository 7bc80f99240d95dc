package apps

import (
	"math"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/names"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/statefulset"
)

// maxSetName leaves room in a label's value for a dash and the revision's hash.
const maxSetName = names.MaxLabel - len("-") - 10

// adviseSet gives the advice for all but the pod template. old may be nil.
func adviseSet(c *report.Collector, p *report.Path, set *statefulset.StatefulSet, old *statefulset.Spec) {
	spec := &set.Spec
	adviseNames(c, set)
	adviseServiceName(c, p, spec)
	adviseRollout(c, p.Child("updateStrategy").Child("rollingUpdate"), set, old)
	adviseSelector(c, p.Child("selector"), spec.Selector)
	adviseReleaseLabels(c, p, spec)
	adviseClaims(c, p.Child("volumeClaimTemplates"), spec.VolumeClaimTemplates)
	if spec.PersistentVolumeClaimRetentionPolicy != nil && !allowedAfter(&c.Features, old).Retention {
		c.WarnDropped(p.Child("persistentVolumeClaimRetentionPolicy"), feature.StatefulSetAutoDeletePVC)
	}
}

func adviseNames(c *report.Collector, set *statefulset.StatefulSet) {
	name, p := meta.Name(&set.ObjectMeta), report.Root("metadata").Odd(meta.NameField(&set.ObjectMeta))
	if len(name) > maxSetName {
		c.Warn(report.NameTooLong, p,
			"with %d characters the label controller-revision-hash overflows, and no pod can be made: use at most %d", len(name), maxSetName)
	}

	replicas := int64(ptr.Deref(set.Spec.Replicas, statefulset.DefaultReplicas))
	last := int64(ptr.Deref(set.Spec.Ordinals, statefulset.Ordinals{}).Start) + replicas - 1
	switch {
	case replicas < 1:
	case last > math.MaxInt32:
		c.Warn(report.OrdinalOverflow, report.Root("spec").Child("ordinals").Child("start"),
			"the last ordinal would be %d, and the controller makes no pod above %d: start lower", last, math.MaxInt32)
	case len(name) > maxSetName:
		if podName := name + "-" + strconv.FormatInt(last, 10); len(podName) > names.MaxLabel {
			c.Warn(report.PodNameTooLong, p, "the pod %q cannot have its name as a host name: shorten that to %d characters", podName, names.MaxLabel)
		}
	}
}

func adviseRollout(c *report.Collector, p *report.Path, set *statefulset.StatefulSet, old *statefulset.Spec) {
	rolling := set.Spec.UpdateStrategy.RollingUpdate
	if rolling == nil {
		return
	}
	// A set that is scaled to nothing keeps its partition for later.
	replicas := ptr.Deref(set.Spec.Replicas, statefulset.DefaultReplicas)
	if partition := ptr.Deref(rolling.Partition, 0); partition > replicas && replicas > 0 {
		c.Warn(report.PartitionAboveReplicas, p.Child("partition"),
			"no pod is ever updated, as the partition counts pods from the first, not ordinals: use at most replicas, %d", replicas)
	}

	switch limit := rolling.MaxUnavailable; {
	case limit == nil || *limit == intstr.FromInt32(statefulset.DefaultMaxUnavailable):
	case !allowedAfter(&c.Features, old).MaxUnavailable:
		c.WarnDropped(p.Child("maxUnavailable"), feature.MaxUnavailableStatefulSet)
	case limit.Type == intstr.String && replicas > 0:
		up, errUp := set.MaxUnavailable(statefulset.RoundUp)
		down, errDown := set.MaxUnavailable(statefulset.RoundDown)
		if errUp == nil && errDown == nil && up != down {
			c.Warn(report.MaxUnavailableRounding, p.Child("maxUnavailable"),
				"the controller rounds %q of %d down to %d, not up to %d as documented: give the number that you mean", limit.StrVal, replicas, down, up)
		}
	}
}

// adviseReleaseLabels looks in the fields that an update may not change.
func adviseReleaseLabels(c *report.Collector, p *report.Path, spec *statefulset.Spec) {
	const advice = "the label %q changes with each release, and this field cannot: remove it, or the next upgrade is refused"
	inMap := func(p *report.Path, labels map[string]string) {
		for _, key := range releaseLabels() {
			if value, ok := labels[key]; ok && namesRelease(key, value) {
				c.Warn(report.ReleaseLabel, p.Key(key), advice, key)
			}
		}
	}
	if selector := spec.Selector; selector != nil {
		inMap(p.Child("selector").Child("matchLabels"), selector.MatchLabels)
		for i, e := range selector.MatchExpressions {
			if e.Operator == metav1.LabelSelectorOpIn && len(e.Values) > 0 && namesRelease(e.Key, e.Values[0]) {
				c.Warn(report.ReleaseLabel, p.Child("selector").Child("matchExpressions").Index(i).Child("key"), advice, e.Key)
			}
		}
	}
	for i := range spec.VolumeClaimTemplates {
		inMap(p.Child("volumeClaimTemplates").Index(i).Child("metadata").Child("labels"), spec.VolumeClaimTemplates[i].Labels)
	}
}

// controllerLabels are set on each pod, whatever the template says.
func controllerLabels() []string {
	return []string{appsv1.StatefulSetRevisionLabel, appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel}
}

func adviseSelector(c *report.Collector, p *report.Path, selector *metav1.LabelSelector) {
	const advice = "the controller sets the label %q itself, and then does not know its own pods: select by another"
	if selector == nil {
		return
	}
	for _, key := range controllerLabels() {
		if _, ok := selector.MatchLabels[key]; ok {
			c.Warn(report.OverwrittenLabel, p.Child("matchLabels").Key(key), advice, key)
		}
	}
	for i, e := range selector.MatchExpressions {
		if (e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpDoesNotExist) && slices.Contains(controllerLabels(), e.Key) {
			c.Warn(report.OverwrittenLabel, p.Child("matchExpressions").Index(i).Child("key"), advice, e.Key)
		}
	}
}

func releaseLabels() []string { return []string{"app.kubernetes.io/version", "chart", "helm.sh/chart"} }

// namesRelease takes Helm's older key, "chart", only with a dotted version in its
// value: some charts put just their name there.
func namesRelease(key, value string) bool {
	return slices.Contains(releaseLabels(), key) && (key != "chart" || strings.Contains(value, "."))
}

func adviseClaims(c *report.Collector, p *report.Path, claims []corev1.PersistentVolumeClaim) {
	seen := map[string]bool{}
	refusals := c.Scratch()
	refusals.ObjectPaths = true
	for i := range claims {
		template, p := &claims[i], p.Index(i)
		if seen[template.Name] {
			c.Warn(report.RepeatedClaim, p.Child("metadata").Child("name"), "an earlier template is called %q too, and is never used: rename or remove one", template.Name)
		}
		seen[template.Name] = true
		claim.Metadata(&refusals, p.Child("metadata"), &template.ObjectMeta)
		claim.AdviseSpec(c, p.Child("spec"), &template.Spec)
	}
	if !c.On(feature.StatefulSetTemplatesChecked) {
		setClaims(&refusals, p, claims)
	}
	c.WarnOf(report.ClaimRefused, refusals.Errors, "the server takes the set, and then refuses its claims")
}

// adviseServiceName is for the releases that store any. It becomes each pod's subdomain.
func adviseServiceName(c *report.Collector, p *report.Path, spec *statefulset.Spec) {
	if !c.On(feature.ServiceNameChecked) {
		refusals := c.Scratch()
		setServiceName(&refusals, p, spec)
		c.WarnOf(report.PodRefused, refusals.Errors, "the server takes the set, and then refuses its pods")
	}
}
