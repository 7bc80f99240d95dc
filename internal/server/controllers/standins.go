package controllers

import (
	"encoding/binary"
	"net"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/server/controllers/internal/kubelet"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/plan"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/provisioner"
	"github.com/kuberules/kuberules/internal/server/controllers/internal/scheduler"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

func provideVolume(p *pass, claim *corev1.PersistentVolumeClaim) {
	p.do(provisioner.Claim(claim, pods.list(p.cache.index[needing(podstate.Claim, claim.Namespace, claim.Name)])))
}

func provideLoadBalancer(p *pass, svc *corev1.Service) {
	if !p.opts.Bare {
		p.do(provisioner.LoadBalancer(svc))
	}
}

func joinNode(p *pass, node *corev1.Node) { p.do(scheduler.Join(node, p.now)) }

func schedule(p *pass, pod *corev1.Pod) {
	if pod.Spec.NodeName != "" {
		return
	}
	c := scheduler.Cluster{
		Nodes: nodes.all(p.cache),
		Node:  func(name string) *corev1.Node { return nodes.get(p.cache, "", name) },
		Load:  func(node string) int { return len(p.cache.index[onNode(node, "")]) },
		Selected: func(namespace string, selector *metav1.LabelSelector) []*corev1.Pod {
			return pods.selected(p.cache, namespace, selector)
		},
	}
	c.Siblings = c.Load
	if controller := metav1.GetControllerOfNoCopy(pod); controller != nil {
		c.Siblings = func(node string) int { return len(p.cache.index[onNode(node, controller.UID)]) }
	}
	if claim := p.missing(pod, true); claim != nil {
		c.MissingClaim = claim.Name
	}
	p.do(scheduler.Plan(pod, c, p.now))
}

// missing returns the first of a pod's needs that is not met, or nil.
func (p *pass) missing(pod *corev1.Pod, onlyClaims bool) *kubelet.Need {
	for _, need := range kubelet.Needs(pod) {
		if (need.Kind == podstate.Claim || !onlyClaims) && !need.MetBy(p.cache.find(refOfNeed(pod, need)).Typed) {
			return &need
		}
	}
	return nil
}

// nodeless reports whether pods run though they have no node.
func (m *Manager) nodeless() bool { return m.runs(Kubelet) && !m.runs(Scheduler) }

func runPod(p *pass, pod *corev1.Pod) {
	in := kubelet.Input{Pod: pod, Since: savedState[time.Time](p), Addresses: p.newAddresses, Nodeless: p.nodeless()}
	switch node := nodes.get(p.cache, "", pod.Spec.NodeName); {
	case node != nil:
		in.HostIP = addressOf(node)
	case p.nodeless() && len(pod.Spec.SchedulingGates) == 0:
	case pod.DeletionTimestamp != nil:
	case pod.Spec.NodeName == "":
		return
	case pod.Status.StartTime == nil:
		p.wait.reason = "its node " + pod.Spec.NodeName + " does not exist"
		return
	default:
		p.do(plan.Step{Writes: []plan.Write{kubelet.Removal(pod, "its node has gone")}})
		return
	}
	if in.Missing = p.missing(pod, p.opts.Bare); p.outcomes != nil && podstate.Active(pod) {
		in.Outcome = p.outcomes(pod.DeepCopy())
	} else if p.outcomes != nil && pod.DeletionTimestamp != nil && p.outcomes(pod.DeepCopy()).Fate == kubelet.Unattended {
		return
	}
	step, since := kubelet.Plan(&p.on, in, p.now)
	if p.do(step); p.err == nil {
		p.saveState(since)
	}
}

func addressOf(node *corev1.Node) string {
	for _, address := range node.Status.Addresses {
		if address.Type == corev1.NodeInternalIP {
			return address.Address
		}
	}
	return ""
}

// newAddresses returns one of each of the cluster's families. It counts up from 10.244.0.1 and
// fd00:10:244::1, so that a pod that is made again gets another.
func (m *Manager) newAddresses() (addresses []string) {
	m.addresses++
	families := m.on.IPFamilies()
	if len(families) == 0 {
		families = []corev1.IPFamily{corev1.IPv4Protocol}
	}
	for _, family := range families {
		ip := []byte{10, 244, 0, 0}
		if family == corev1.IPv6Protocol {
			ip = netip.MustParseAddr("fd00:10:244::").AsSlice()
		}
		end := ip[len(ip)-4:]
		binary.BigEndian.PutUint32(end, binary.BigEndian.Uint32(end)+m.addresses)
		addresses = append(addresses, net.IP(ip).String())
	}
	return addresses
}
