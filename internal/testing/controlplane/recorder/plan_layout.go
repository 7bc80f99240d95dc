package recorder

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// makeRevisions creates the set without pods, and has the controller make a
// revision for each that the case names. The set's own template gives the
// update revision; the others differ from it by an annotation.
func (p *plane) makeRevisions(c *planCase, namespace string) error {
	current, update := lookup[string](c.Set, "status", "currentRevision"), lookup[string](c.Set, "status", "updateRevision")
	if current == "" || update == "" {
		return errors.New("set.status needs currentRevision and updateRevision")
	}
	if err := holdsPods(c.Set); err != nil {
		return err
	}
	names := []string{update, current}
	for _, pod := range c.Pods {
		names = append(names, pod.Revision)
	}
	empty := runtime.DeepCopyJSON(c.Set)
	lookup[object](empty, "spec")["replicas"] = int64(0)
	if _, err := p.create(statefulSets(namespace), namespace, empty); err != nil {
		return err
	}
	path := setPath(namespace, c.Set)
	c.revisions = map[string]string{}
	for _, name := range names {
		if c.revisions[name] != "" {
			continue
		}
		if name != update {
			template := object{"metadata": object{"annotations": object{"example.com/revision": name}}}
			if err := p.patchSpec(path, object{"template": template}); err != nil {
				return err
			}
		}
		set, err := p.observed(path)
		if err != nil {
			return err
		}
		c.revisions[name] = set.Status.UpdateRevision
	}
	return nil
}

// layOut stores the set and the pods of a case, while no controller runs.
func (p *plane) layOut(c *planCase, namespace string) error {
	path := setPath(namespace, c.Set)
	sent := runtime.DeepCopyJSON(c.Set)
	metadata, status := lookup[object](sent, "metadata"), lookup[object](sent, "status")
	metadata["namespace"], metadata["finalizers"] = namespace, []any{"example.com/hold"}
	delete(metadata, "deletionTimestamp")
	delete(status, "observedGeneration")
	if status["collisionCount"] == nil {
		status["collisionCount"] = 0 // the controller has set it, and it cannot be unset
	}
	for _, key := range []string{"currentRevision", "updateRevision"} {
		status[key] = c.revisions[lookup[string](status, key)]
	}
	var set appsv1.StatefulSet
	if err := p.Call(http.MethodPut, path, sent, &set); err != nil {
		return err
	}
	var stored object
	if err := p.Call(http.MethodPut, path+"/status", sent, &stored); err != nil {
		return err
	}
	stored = asCase(stored, c.Set)
	delete(lookup[object](stored, "metadata"), "finalizers")
	for _, key := range []string{"currentRevision", "updateRevision"} {
		lookup[object](stored, "status")[key] = lookup[string](c.Set, "status", key)
	}
	c.Set, c.Pods = stored, orEmpty(c.Pods)

	if err := p.createMembers(c, &set); err != nil {
		return err
	}
	if deletionOf(c.Set) == "" {
		return nil
	}
	return p.Call(http.MethodDelete, path, nil, nil)
}

func (p *plane) createMembers(c *planCase, set *appsv1.StatefulSet) error {
	uids := map[string]types.UID{}
	for _, pod := range c.Pods {
		member := memberOf(set, pod, c.revisions[pod.Revision])
		if err := p.Call(http.MethodPost, core(set.Namespace, "pods"), member, &member); err != nil {
			return err
		}
		uids[pod.Name] = member.UID
		if err := p.reportOn(set.Namespace, pod); err != nil {
			return err
		}
	}
	for _, claim := range c.Claims {
		if err := p.createClaim(set, claim, uids); err != nil {
			return err
		}
	}
	return nil
}

// reportOn stands in for the kubelet.
func (p *plane) reportOn(namespace string, pod planPod) error {
	pods := core(namespace, "pods")
	ready := corev1.PodCondition{
		Type:               corev1.PodReady,
		Status:             corev1.ConditionFalse,
		LastTransitionTime: metav1.NewTime(time.Now().Add(-time.Duration(pod.ReadyForSeconds) * time.Second)),
	}
	if pod.Ready {
		ready.Status = corev1.ConditionTrue
	}
	status := object{"status": corev1.PodStatus{Phase: pod.Phase, Conditions: []corev1.PodCondition{ready}}}
	if err := p.Call(http.MethodPatch, pods+"/"+pod.Name+"/status", status, nil); err != nil || !pod.Terminating {
		return err
	}
	return p.Call(http.MethodDelete, pods+"/"+pod.Name, nil, nil)
}

// memberOf returns a pod in which the controller finds nothing to repair, but
// what the case asks for.
func memberOf(set *appsv1.StatefulSet, asked planPod, revision string) corev1.Pod {
	name, template := asked.Name, set.Spec.Template.DeepCopy()
	pod := corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Name, pod.Namespace = name, set.Namespace
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("StatefulSet"))}
	metav1.SetMetaDataLabel(&pod.ObjectMeta, appsv1.StatefulSetRevisionLabel, revision)
	if !asked.NoLabels {
		metav1.SetMetaDataLabel(&pod.ObjectMeta, appsv1.StatefulSetPodNameLabel, name)
		metav1.SetMetaDataLabel(&pod.ObjectMeta, appsv1.PodIndexLabel, strconv.Itoa(ordinalOf(name)))
	}
	pod.Spec.Hostname, pod.Spec.Subdomain = name, set.Spec.ServiceName
	if asked.NoVolumes {
		return pod
	}
	for _, claim := range set.Spec.VolumeClaimTemplates {
		volume := corev1.Volume{Name: claim.Name}
		volume.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + name}
		pod.Spec.Volumes = append(slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == claim.Name }), volume)
	}
	return pod
}
