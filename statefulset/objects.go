package statefulset

import (
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kuberules/kuberules/internal/release/feature"
)

// Objects are the pods and claims of a set's namespace, as the API server lists them.
// They may come in any order, and may include those of other sets.
//
// They show what a [Pod] cannot: who owns it, its labels and volumes, and the state
// of its claims. Any of these can stop the controller.
type Objects struct {
	Pods   []corev1.Pod
	Claims []corev1.PersistentVolumeClaim
}

// Plan is [Plan] for whole objects. Its actions also adopt, release and repair, and
// its step waits where the controller is stuck on:
//
//   - a pod that lacks the volume of a claim template;
//   - a missing or pending pod whose claim is terminating;
//   - a missing pod whose claim is about to go with an earlier pod of that name;
//   - a missing pod whose name is taken by one that is not the set's.
func (o Objects) Plan(set *StatefulSet, now time.Time, opts ...Option) (Step, error) {
	s, err := o.observe(set, now, opts)
	if err != nil {
		return Step{}, err
	}
	return s.next(), nil
}

// Preview is [Preview] for whole objects. Between two waves, a claim goes away too
// if it waits only for its pod to go.
func (o Objects) Preview(set *StatefulSet, now time.Time, opts ...Option) ([]Step, error) {
	s, err := o.observe(set, now, opts)
	if err != nil {
		return nil, err
	}
	return s.preview()
}

// objectReader reads Objects into a state.
type objectReader struct {
	*state
	set       *StatefulSet
	selector  labels.Selector
	templates []claimTemplate
	// claims holds those of each template, by ordinal.
	claims []map[int64]*corev1.PersistentVolumeClaim
	// summaries backs the members, in one allocation.
	summaries []Pod
}

func (o Objects) observe(set *StatefulSet, now time.Time, opts []Option) (_ *state, err error) {
	s := &objectReader{set: set}
	if s.state, err = newState(set, now, opts); err != nil {
		return nil, err
	}
	if s.templates, err = set.claimTemplates(); err != nil {
		return nil, err
	}
	if set.Spec.Selector == nil {
		return nil, errNoSelector
	}
	if s.selector, err = metav1.LabelSelectorAsSelector(set.Spec.Selector); err != nil {
		return nil, fmt.Errorf("spec.selector: %w", err)
	}
	return s.state, s.read(o)
}

func (s *objectReader) read(o Objects) error {
	s.obstacles = map[int64]obstacle{}
	for _, template := range s.templates {
		s.addClaims(template, o.Claims)
	}
	s.pods, s.summaries = make([]member, 0, len(o.Pods)), make([]Pod, 0, len(o.Pods))
	for i := range o.Pods {
		if pod := &o.Pods[i]; s.inNamespace(pod.Namespace) {
			s.addPod(pod)
		}
	}
	slices.SortFunc(s.ownerChanges, byPod)
	return s.sortPods()
}

func byPod(a, b Action) int { return strings.Compare(a.Pod, b.Pod) }

// inNamespace lets an empty namespace, as in a manifest, stand for any.
func (s *objectReader) inNamespace(namespace string) bool {
	return namespace == s.set.Namespace || namespace == "" || s.set.Namespace == ""
}

func (s *objectReader) addClaims(template claimTemplate, claims []corev1.PersistentVolumeClaim) {
	byOrdinal, prefix := make(map[int64]*corev1.PersistentVolumeClaim, len(claims)/len(s.templates)), template.nameFor("")
	s.claims = append(s.claims, byOrdinal)
	for i := range claims {
		claim := &claims[i]
		pod, made := strings.CutPrefix(claim.Name, prefix)
		ordinal, ours := s.podOrdinal(pod)
		if !made || !ours || !s.inNamespace(claim.Namespace) {
			continue
		}
		byOrdinal[ordinal] = claim
		switch {
		case s.whenScaled == Delete && s.ownsClaims() && slices.ContainsFunc(claim.OwnerReferences, refersToPod(pod)):
			s.obstacles[ordinal] = obstacle{reason: fmt.Sprintf(waitForCollector, claim.Name), terminating: claim.DeletionTimestamp != nil, temporary: true}
		case claim.DeletionTimestamp != nil:
			held := slices.ContainsFunc(claim.Finalizers, func(name string) bool { return name != claimProtection })
			s.obstacles[ordinal] = obstacle{reason: fmt.Sprintf(waitForClaim, claim.Name), fails: true, terminating: true, temporary: !held}
		}
	}
}

// claimProtection is the finalizer that keeps a claim for as long as a pod uses it.
const claimProtection = "kubernetes.io/pvc-protection"

func (s *objectReader) ownsClaims() bool { return s.features.On(feature.StatefulSetAutoDeletePVC) }

func (s *objectReader) addPod(pod *corev1.Pod) {
	ordinal, padded, named := s.parseOrdinal(pod.Name)
	fits := named && s.selector.Matches(labels.Set(pod.Labels))
	controller := metav1.GetControllerOfNoCopy(pod)
	owned := controller != nil && s.set.isOwner(*controller)
	switch {
	case fits && owned:
	case fits && controller == nil && pod.DeletionTimestamp == nil && !s.deleting:
		s.ownerChanges = append(s.ownerChanges, Action{Op: OpAdopt, Pod: pod.Name, Reason: becauseOrphan})
	default:
		if owned && !s.deleting {
			s.ownerChanges = append(s.ownerChanges, Action{Op: OpRelease, Pod: pod.Name, Reason: becauseMismatch})
		}
		if named && !padded {
			s.obstacles[ordinal] = obstacle{reason: waitForName, fails: true, temporary: pod.DeletionTimestamp != nil}
		}
		return
	}
	s.summaries = append(s.summaries, PodFromAPI(pod))
	m := s.member(&s.summaries[len(s.summaries)-1], ordinal, padded)
	m.flaws |= s.flawsOf(pod, ordinal)
	s.pods = append(s.pods, m)
}

func (s *objectReader) flawsOf(pod *corev1.Pod, ordinal int64) (found flaws) {
	if pod.Labels[appsv1.StatefulSetPodNameLabel] != pod.Name {
		found |= mislabelled
	}
	for i, template := range s.templates {
		if !slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return template.isVolume(&v, pod.Name) }) {
			found |= lacksVolume
		}
		if claim := s.claims[i][ordinal]; claim == nil {
			found |= lacksClaim
		} else if _, changed := s.set.claimOwners(&s.settings, claim, pod, ordinal); changed && s.ownsClaims() {
			found |= misownedClaim
		}
	}
	return found
}
