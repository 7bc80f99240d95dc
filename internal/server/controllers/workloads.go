package controllers

import (
	"fmt"
	"math"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/revision"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/cronjob"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/daemonset"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/deployment"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/job"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/replicaset"
	"github.com/kuberules/kuberules/internal/value/podstate"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

const (
	templatePath = "spec.template"
	podSpecPath  = "spec.template.spec"
)

// MaxReplicas is the largest number of pods that one workload gets. Each takes memory and time.
const MaxReplicas = 5_000

// tooLarge fails the pass if a workload wants more than [MaxReplicas] pods.
func (p *pass) tooLarge(wanted int32) bool {
	if wanted > MaxReplicas {
		p.fail(fmt.Errorf("cannot simulate %d replicas: the limit is %d", wanted, MaxReplicas))
	}
	return wanted > MaxReplicas
}

// claim has the object of the pass adopt and release objects of the kind, and returns those that it then controls.
func (k kind[T]) claim(p *pass, owner rules.Object, eligible func(T) bool, finalizers ...string) []T {
	selector := selectorOf(owner)
	orphans := plan.Filter(k.selected(p.cache, p.namespace, selector), func(obj T) bool { return metav1.GetControllerOfNoCopy(obj) == nil })
	candidates := append(k.controlledBy(p.cache, owner), orphans...)
	if eligible != nil {
		candidates = plan.Filter(candidates, eligible)
	}
	if stored := p.cache.find(p.ref); stored.Kind != nil {
		p.do(plan.Claim(owner, stored.Kind.GroupVersionKind, matcherOf(selector), candidates, finalizers...))
	}
	return k.controlledBy(p.cache, owner)
}

func syncReplicaSet(p *pass, set *appsv1.ReplicaSet) {
	own := pods.claim(p, set, podstate.Active)
	if p.err != nil {
		return
	}
	var related []*corev1.Pod
	if controller := metav1.GetControllerOfNoCopy(set); controller != nil {
		for _, sibling := range replicaSets.list(p.cache.index[ownedBy(controller.UID)]) {
			related = append(related, pods.controlledBy(p.cache, sibling)...)
		}
	}
	p.inheritNewerFields(podSpecPath, "spec")
	if !p.tooLarge(ptr.Deref(set.Spec.Replicas, 1)) {
		p.do(replicaset.Scale(set, own, related))
	}
	p.do(replicaset.Status(&p.on, set, pods.controlledBy(p.cache, set), p.err, p.now))
}

func syncDeployment(p *pass, d *appsv1.Deployment) {
	if d.Spec.Selector == nil { // only a fake can start with such a Deployment
		p.wait.reason = "it has no selector"
		return
	}
	p.inheritNewerFields(templatePath, templatePath)
	state := deployment.State{Deployment: d, Sets: replicaSets.claim(p, d, nil)}
	if p.err != nil {
		return
	}
	for _, set := range state.Sets {
		if state.Current == nil && p.hasTemplate(set, d) {
			state.Current = set
		} else if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
			state.OldPodsRun = state.OldPodsRun || slices.ContainsFunc(pods.controlledBy(p.cache, set), func(pod *corev1.Pod) bool { return !podstate.Finished(pod) })
		}
	}
	if state.Current == nil {
		state.Hash = p.hasher.Hash(&d.Spec.Template, p.inherited, d.Status.CollisionCount)
		state.NameTaken = replicaSets.get(p.cache, d.Namespace, deployment.SetName(d.Name, state.Hash)) != nil
	}
	p.do(deployment.Plan(&p.on, state, p.now))
}

func (p *pass) hasTemplate(set *appsv1.ReplicaSet, d *appsv1.Deployment) bool {
	var newerFields newer.Fields
	newerFields.Replace(templatePath, p.cache.find(ref{replicaSets.GroupKind(), set.Namespace, set.Name}).Newer)
	return quantity.DeepEqual(deployment.WithoutHash(set.Spec.Template), deployment.WithoutHash(d.Spec.Template)) && quantity.DeepEqual(newerFields, p.inherited)
}

func syncDaemonSet(p *pass, set *appsv1.DaemonSet) {
	if set.DeletionTimestamp != nil {
		return
	}
	newerFields := p.cache.find(p.ref).Newer
	history := daemonset.History{Set: set, Revisions: revisions.claim(p, set, nil), Pods: pods.claim(p, set, nil)}
	data, err := revision.Data(&p.on, &set.Spec.Template, newerFields)
	if p.fail(err); p.err != nil {
		return
	}
	history.Data, history.Hash = data, p.hasher.Hash(&set.Spec.Template, newerFields, set.Status.CollisionCount)
	history.NameTaken = revisions.get(p.cache, set.Namespace, set.Name+"-"+history.Hash) != nil
	step, hash := history.Plan()
	if p.do(step); hash == "" || p.err != nil {
		return
	}

	p.inheritNewerFields(podSpecPath, "spec")
	state := daemonset.State{Set: set, Pods: history.Pods, Nodes: nodes.all(p.cache), Hash: hash}
	p.do(daemonset.Plan(state, p.now))
	state.Pods = pods.controlledBy(p.cache, set)
	p.do(daemonset.Status(state, p.now))
}

func syncJob(p *pass, j *batchv1.Job) {
	if !job.Managed(j) {
		if outcome := job.Outcome(j); outcome != nil && outcome.Type == batchv1.JobFailed {
			p.wait.reason = "it has failed: " + outcome.Reason
		}
		return
	}
	if j.Spec.Selector == nil {
		p.wait.reason = "it has no selector: the server makes one when a Job is created"
		return
	}
	own := pods.claim(p, j, nil, batchv1.JobTrackingFinalizer)
	if p.err != nil || p.tooLarge(min(ptr.Deref(j.Spec.Parallelism, 1), ptr.Deref(j.Spec.Completions, math.MaxInt32))) {
		return
	}
	p.inheritNewerFields(podSpecPath, "spec")
	step, failures := job.Plan(&p.on, j, own, savedState[job.Failures](p), p.now)
	if p.do(step) > 0 {
		p.saveState(failures)
	}
}

func releaseJobPod(p *pass, pod *corev1.Pod) { p.do(job.Release(pod, jobs.controllerOf(p.cache, pod))) }

func expireJob(p *pass, j *batchv1.Job) { p.do(job.Expire(j, p.now)) }

func syncCronJob(p *pass, cron *batchv1.CronJob) {
	p.inheritNewerFields("spec.jobTemplate.spec", "spec")
	before := jobs.controlledBy(p.cache, cron)
	step := cronjob.Plan(cron, before, p.now)
	schedule := ptr.Deref(cron.Spec.TimeZone, "") + " " + cron.Spec.Schedule
	if earlier := savedState[string](p); earlier != "" && earlier != schedule {
		step.Writes = nil // a new schedule starts with its next time, unless something else happens first
	}
	p.saveState(schedule)
	p.do(step)
	p.do(cronjob.Status(cron, before, jobs.controlledBy(p.cache, cron)))
}
