package deployment

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
)

// The annotations of a ReplicaSet that are the controller's own.
const (
	revisionAnnotation = "deployment.kubernetes.io/revision"
	historyAnnotation  = "deployment.kubernetes.io/revision-history"
	desiredAnnotation  = "deployment.kubernetes.io/desired-replicas"
	maxAnnotation      = "deployment.kubernetes.io/max-replicas"

	maxHistoryLength = 2000
)

// SetName returns the name of a Deployment's ReplicaSet.
func SetName(deployment, hash string) string {
	return deployment[:min(len(deployment), validation.DNS1123SubdomainMaxLength-len(hash)-1)] + "-" + hash
}

func (r *rollout) createCurrent() {
	if r.NameTaken {
		r.d.Status.CollisionCount = ptr.To(ptr.Deref(r.d.Status.CollisionCount, 0) + 1)
		return
	}
	hash := labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: r.Hash}
	set := &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{
			Name: SetName(r.d.Name, r.Hash), Namespace: r.d.Namespace, Labels: labels.Merge(r.d.Spec.Template.Labels, hash),
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(r.d, appsv1.SchemeGroupVersion.WithKind("Deployment"))},
		},
		Spec: appsv1.ReplicaSetSpec{Selector: r.d.Spec.Selector.DeepCopy(), Template: *r.d.Spec.Template.DeepCopy()},
	}
	set.Spec.Template.Labels = maps.Clone(set.Labels)
	set.Spec.Selector.MatchLabels = labels.Merge(set.Spec.Selector.MatchLabels, hash)
	r.resize(set, r.allowedForCurrent())
	r.makeNewest(set)
	r.step.Write(plan.Create, set, "the template is new, as revision %d, with %d replicas", revisionOf(set), replicasOf(set))
	r.setProgress(corev1.ConditionTrue, setCreated, "the ReplicaSet "+set.Name+" was created")
}

func (r *rollout) refreshCurrent() {
	if r.current == nil {
		return
	}
	if r.makeNewest(r.current); r.condition(appsv1.DeploymentProgressing) == nil {
		r.setProgress(corev1.ConditionTrue, setFound, "the ReplicaSet "+r.current.Name+" has the template")
	}
}

// makeNewest gives a set the Deployment's annotations and minReadySeconds, and both the highest revision.
func (r *rollout) makeNewest(set *appsv1.ReplicaSet) {
	set.Spec.MinReadySeconds = r.d.Spec.MinReadySeconds
	set.Annotations = labels.Merge(set.Annotations, without(r.d.Annotations,
		corev1.LastAppliedConfigAnnotation, appsv1.DeprecatedRollbackTo, revisionAnnotation, historyAnnotation, desiredAnnotation, maxAnnotation))

	next := int64(1)
	for _, old := range r.old {
		next = max(next, revisionOf(old)+1)
	}
	if earlier := set.Annotations[revisionAnnotation]; revisionOf(set) < next {
		set.Annotations[revisionAnnotation] = strconv.FormatInt(next, 10)
		if earlier != "" {
			set.Annotations[historyAnnotation] = appendHistory(set.Annotations[historyAnnotation], earlier)
		}
	}
	metav1.SetMetaDataAnnotation(&r.d.ObjectMeta, revisionAnnotation, set.Annotations[revisionAnnotation])
}

func appendHistory(history, revision string) string {
	history = strings.TrimPrefix(history+","+revision, ",")
	for len(history) > maxHistoryLength {
		_, history, _ = strings.Cut(history, ",")
	}
	return history
}

func revisionOf(set *appsv1.ReplicaSet) int64 {
	revision, _ := strconv.ParseInt(set.Annotations[revisionAnnotation], 10, 64)
	return revision
}

// resize also notes on the set how large the Deployment was at the time.
func (r *rollout) resize(set *appsv1.ReplicaSet, replicas int32) {
	set.Spec.Replicas = &replicas
	set.Annotations = labels.Merge(set.Annotations, labels.Set{
		desiredAnnotation: strconv.Itoa(int(r.replicas())), maxAnnotation: strconv.Itoa(int(r.mostPods())),
	})
}

// replicasAnnotation reads one of the annotations of [rollout.resize].
func replicasAnnotation(set *appsv1.ReplicaSet, annotation string) (int32, bool) {
	n, err := strconv.ParseUint(set.Annotations[annotation], 10, 31)
	return int32(n), err == nil
}

func (r *rollout) writeSets() {
	for i, set := range r.all {
		switch stored := r.Sets[i]; {
		case slices.ContainsFunc(r.step.Writes, func(w plan.Write) bool { return w.Object == set }): // it is deleted
		case replicasOf(set) != replicasOf(stored):
			r.step.Write(plan.Update, set, "scaled from %d to %d", replicasOf(stored), replicasOf(set))
		case !maps.Equal(set.Annotations, stored.Annotations) || set.Spec.MinReadySeconds != stored.Spec.MinReadySeconds:
			r.step.Write(plan.Update, set, "it follows its Deployment, as revision %d", revisionOf(set))
		}
	}
}

func without(m map[string]string, keys ...string) map[string]string {
	m = maps.Clone(m)
	for _, key := range keys {
		delete(m, key)
	}
	return m
}
