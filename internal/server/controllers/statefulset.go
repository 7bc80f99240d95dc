package controllers

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/rules/revision"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/history"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/quantity"
	"github.com/kuberules/kuberules/statefulset"
)

// setPass carries out what package statefulset plans.
type setPass struct {
	*pass
	// set is a shallow copy of the stored one: assign only to the fields of its status.
	set *statefulset.StatefulSet
	// template is that of the set, as the data of a revision.
	template []byte
}

// encodedTemplate saves encoding a template in each pass.
type encodedTemplate struct {
	uid        types.UID
	generation int64
	data       []byte
}

func syncStatefulSet(p *pass, stored *statefulset.StatefulSet) {
	if p.tooLarge(ptr.Deref(stored.Spec.Replicas, 1)) {
		return
	}
	encoded := savedState[encodedTemplate](p)
	if encoded.uid != stored.UID || encoded.generation != stored.Generation {
		data, err := revision.Data(&p.on, &stored.Spec.Template, p.cache.find(p.ref).Newer)
		if p.fail(err); err != nil {
			return
		}
		encoded = encodedTemplate{stored.UID, stored.Generation, data}
		p.saveState(encoded)
	}
	set := *stored
	s := &setPass{p, &set, encoded.data}

	h := history.History{Set: s.set, Template: s.template, Revisions: revisions.claim(p, stored, isOrphan), Named: func(name string) *appsv1.ControllerRevision {
		return revisions.get(p.cache, p.namespace, name)
	}}
	step, status := h.Plan(&p.on)
	if p.do(step); p.err != nil {
		return
	}
	if s.set.Status = status; !s.syncPods() {
		return
	}
	if !quantity.DeepEqual(&s.set.Status, &stored.Status) {
		status := &s.set.Status
		p.write(plan.UpdateStatus, s.set, "replicas %d, ready %d, available %d, updated %d", status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.UpdatedReplicas)
	}
	own := pods.controlledBy(p.cache, stored)
	h.Revisions = revisions.controlledBy(p.cache, stored)
	p.do(h.Trim(own))
	p.again.WakeAt(plan.Availability{MinReadySeconds: set.Spec.MinReadySeconds, Now: p.now}.Next(own))
}

func isOrphan(r *appsv1.ControllerRevision) bool { return metav1.GetControllerOfNoCopy(r) == nil }

// syncPods leaves in the set the status that describes the pods after its writes, and reports whether it could.
func (s *setPass) syncPods() bool {
	step, err := s.plan()
	s.wait = wait{step.Wait.Pod, step.Wait.Reason}
	for _, action := range step.Actions {
		if s.carryOut(action); s.err != nil {
			s.wait.pod = action.Pod
			break
		}
	}
	if s.set.Status = step.Status; len(step.Actions) > 0 {
		step, err = s.plan()
		s.set.Status = step.Status
	}
	s.fail(err)
	return err == nil
}

func (s *setPass) plan() (statefulset.Step, error) {
	index := s.cache.index
	objects := statefulset.Objects{Pods: values(pods.list(union(index[withOrdinal(pods.GroupKind(), s.namespace, s.name)], index[ownedBy(s.set.UID)])))}
	var used [][]*entry
	for _, template := range s.set.Spec.VolumeClaimTemplates {
		used = append(used, index[withOrdinal(claims.GroupKind(), s.namespace, template.Name+"-"+s.name)])
	}
	objects.Claims = values(claims.list(union(used...)))
	return objects.Plan(s.set, s.now, statefulset.For(cluster.Config(s.on)))
}

func values[T any](pointers []*T) []T { return lists.Map(pointers, func(p *T) T { return *p }) }

func (s *setPass) carryOut(action statefulset.Action) {
	// The name may have leading zeros.
	number, _ := strconv.ParseInt(action.Pod[strings.LastIndex(action.Pod, "-")+1:], 10, 32)
	ordinal := int32(number)
	if action.Op == statefulset.OpCreate {
		s.createPod(ordinal, action)
		return
	}
	pod := pods.get(s.cache, s.namespace, action.Pod).DeepCopy()
	if pod == nil {
		return // an earlier action of the step has deleted it
	}
	isOwn := func(owner metav1.OwnerReference) bool { return owner.UID == s.set.UID }
	switch action.Op {
	case statefulset.OpDelete:
		s.write(plan.Delete, pod, "%s", action.Reason)
	case statefulset.OpCreateClaims:
		s.createClaims(ordinal, action.Reason)
	case statefulset.OpOwnClaims:
		s.ownClaims(ordinal, pod, action.Reason)
	case statefulset.OpRelabel:
		metav1.SetMetaDataLabel(&pod.ObjectMeta, appsv1.StatefulSetPodNameLabel, pod.Name)
		metav1.SetMetaDataLabel(&pod.ObjectMeta, appsv1.PodIndexLabel, strconv.Itoa(int(ordinal)))
		s.write(plan.Update, pod, "%s", action.Reason)
	default:
		if pod.OwnerReferences = slices.DeleteFunc(pod.OwnerReferences, isOwn); action.Op == statefulset.OpAdopt {
			pod.OwnerReferences = append(pod.OwnerReferences, *metav1.NewControllerRef(s.set, statefulSets.GroupVersionKind))
		}
		s.write(plan.Update, pod, "%s", action.Reason)
	}
}

func (s *setPass) createPod(ordinal int32, action statefulset.Action) {
	if s.createClaims(ordinal, "the pod "+action.Pod+" needs it"); s.err != nil {
		return
	}
	atRevision, newerFields := *s.set, s.cache.find(s.ref).Newer
	if stored := revisions.get(s.cache, s.namespace, action.Revision); stored != nil && !bytes.Equal(stored.Data.Raw, s.template) {
		template, err := revision.Template(stored.Data.Raw)
		if err != nil {
			s.wait.reason = fmt.Sprintf("the ControllerRevision %s cannot be read: %v", stored.Name, err)
			return
		}
		atRevision.Spec.Template, newerFields = *template, nil
	}
	pod, err := atRevision.PodFor(ordinal, action.Revision)
	if err != nil {
		s.wait = cmp.Or(s.wait, wait{action.Pod, "the server would refuse the pod: " + err.Error()})
		return
	}
	s.inherited = newerFieldsInPod(newerFields, &atRevision.Spec.Template.Spec, pod)
	created := s.write(plan.Create, pod, "%s; made at revision %s", action.Reason, action.Revision)
	s.inherited = nil
	if stored := pods.get(s.cache, s.namespace, pod.Name); created && stored != nil { // it may be gone already
		s.ownClaims(ordinal, stored, "its pod is back")
	}
}

// newerFieldsInPod moves a set's newer fields to their paths in its pod, whose volumes start with the claims.
func newerFieldsInPod(newerFields newer.Fields, template *corev1.PodSpec, pod *corev1.Pod) (moved newer.Fields) {
	for _, path := range newerFields.Under(podSpecPath) {
		moved.Add(newer.Renumber("spec"+strings.TrimPrefix(path, podSpecPath), "spec.volumes", 0, len(pod.Spec.Volumes)-len(template.Volumes)), newerFields[path])
	}
	return moved
}

func (s *setPass) createClaims(ordinal int32, reason string) {
	wanted, err := s.set.ClaimsFor(ordinal)
	s.fail(err)
	for i := 0; i < len(wanted) && s.err == nil; i++ {
		if claims.get(s.cache, s.namespace, wanted[i].Name) == nil {
			s.write(plan.Create, &wanted[i], "%s", reason)
		}
	}
}

func (s *setPass) ownClaims(ordinal int32, pod *corev1.Pod, reason string) {
	names, err := s.set.ClaimNames(ordinal)
	s.fail(err)
	for _, name := range names {
		stored := claims.get(s.cache, s.namespace, name)
		if stored == nil {
			continue
		}
		claim := *stored
		claim.OwnerReferences, err = s.set.ClaimOwners(stored, pod)
		if s.fail(err); s.err == nil && !quantity.DeepEqual(claim.OwnerReferences, stored.OwnerReferences) {
			s.write(plan.Update, &claim, "%s", reason)
		}
	}
}
