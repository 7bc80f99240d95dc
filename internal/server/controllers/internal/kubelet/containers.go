package kubelet

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

const crashLoop = "CrashLoopBackOff"

// eachContainer keeps whatever else a test has written of a container, such as its restarts.
func (r *run) eachContainer(change func(*corev1.ContainerStatus)) {
	for _, container := range r.Pod.Spec.Containers {
		status := podstate.FindOrAdd(&r.status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.Name == container.Name })
		change(status)
		status.Name, status.Image, status.Started = container.Name, container.Image, ptr.To(status.State.Running != nil)
	}
}

func (r *run) setState(state corev1.ContainerState) {
	r.eachContainer(func(c *corev1.ContainerStatus) { c.State, c.Ready = state, false })
}

// hold keeps the containers waiting.
func (r *run) hold(reason, message string) string {
	r.status.Phase = cmp.Or(r.status.Phase, corev1.PodPending)
	r.setState(corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}})
	r.step.Wait("%s", message)
	return message
}

func (r *run) giveAddresses() {
	if r.status.PodIP != "" {
		return
	}
	addresses := []string{r.HostIP}
	if !r.Pod.Spec.HostNetwork || r.HostIP == "" {
		addresses = r.Addresses()
	}
	for _, ip := range addresses {
		r.status.PodIP, r.status.PodIPs = addresses[0], append(r.status.PodIPs, corev1.PodIP{IP: ip})
	}
}

// start runs the containers. Init containers succeed at once.
func (r *run) start(again bool) {
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: plan.Stamp(r.now)}}
	r.status.Phase, r.Since, r.status.InitContainerStatuses = corev1.PodRunning, r.now, nil
	r.giveAddresses()
	for _, container := range r.Pod.Spec.InitContainers {
		status := corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: true, Started: ptr.To(podstate.IsSidecar(&container)), State: running}
		if !podstate.IsSidecar(&container) {
			status.State = r.ended(0)
		}
		r.status.InitContainerStatuses = append(r.status.InitContainerStatuses, status)
	}
	if r.setState(running); again {
		r.eachContainer(func(c *corev1.ContainerStatus) { c.RestartCount++ })
	}
}

func (r *run) ended(code int32) corev1.ContainerState {
	exit := &corev1.ContainerStateTerminated{ExitCode: code, Reason: "Completed", StartedAt: plan.Stamp(r.Since), FinishedAt: plan.Stamp(r.now)}
	if code != 0 {
		exit.Reason = "Error"
	}
	return corev1.ContainerState{Terminated: exit}
}

// exit ends the containers, and the pod too unless its restartPolicy has them start again.
func (r *run) exit() string {
	code, policy := r.Outcome.ExitCode, r.Pod.Spec.RestartPolicy
	if policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure && code == 0 {
		r.finish(code)
	} else {
		r.eachContainer(func(c *corev1.ContainerStatus) { c.LastTerminationState = r.ended(code) })
		r.setState(corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: crashLoop}})
	}
	r.Since = r.now
	return fmt.Sprint("exited with ", code)
}

func (r *run) finish(code int32) {
	if r.status.Phase = corev1.PodSucceeded; code != 0 {
		r.status.Phase = corev1.PodFailed
	}
	r.setState(r.ended(code))
	for i := range r.status.InitContainerStatuses {
		if sidecar := &r.status.InitContainerStatuses[i]; sidecar.State.Running != nil {
			sidecar.State, sidecar.Ready, sidecar.Started = r.ended(0), false, ptr.To(false)
		}
	}
}

// stop ends a deleted pod at once. A server shuts down cleanly, and a task is cut short.
func (r *run) stop() string {
	const bySIGTERM = 128 + 15
	switch {
	case r.status.Phase != corev1.PodRunning || r.Pod.Spec.RestartPolicy != corev1.RestartPolicyAlways:
		r.finish(bySIGTERM)
	case r.Nodeless: // it is left running, so that a test can hold one with a finalizer
		r.eachContainer(func(c *corev1.ContainerStatus) { c.Ready = false })
		return "deleted, and not ready"
	default:
		r.finish(0)
	}
	return "stopped"
}
