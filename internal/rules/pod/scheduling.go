package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

func (k *Checker) scheduling(p *report.Path) {
	spec := k.spec
	meta.Labels(k.Collector, p.Child("nodeSelector"), spec.NodeSelector)
	if spec.NodeName != "" {
		k.DNSSubdomain(p.Child("nodeName"), spec.NodeName)
	}
	if spec.PriorityClassName != "" {
		k.DNSSubdomain(p.Child("priorityClassName"), spec.PriorityClassName)
	}
	if spec.RuntimeClassName != nil {
		k.DNSSubdomain(p.Child("runtimeClassName"), *spec.RuntimeClassName)
	}
	if spec.PreemptionPolicy != nil {
		report.RequiredOneOf(k.Collector, p.Child("preemptionPolicy"), *spec.PreemptionPolicy, corev1.PreemptLowerPriority, corev1.PreemptNever)
	}
	k.schedulingGates(p.Child("schedulingGates"), spec.SchedulingGates)
	k.tolerations(p.Child("tolerations"), spec.Tolerations)
	k.affinity(p.Child("affinity"), spec.Affinity)
	k.spread(p.Child("topologySpreadConstraints"), spec.TopologySpreadConstraints)
}

func (k *Checker) schedulingGates(p *report.Path, gates []corev1.PodSchedulingGate) {
	seen := map[string]bool{}
	for i, gate := range gates {
		k.QualifiedName(p.Index(i), gate.Name)
		if seen[gate.Name] {
			k.Duplicate(p.Index(i), gate.Name, "this gate is listed already: remove one")
		}
		seen[gate.Name] = true
	}
}

func (k *Checker) tolerations(p *report.Path, tolerations []corev1.Toleration) {
	for i, toleration := range tolerations {
		p := p.Index(i)
		if toleration.Key != "" {
			k.QualifiedName(p.Child("key"), toleration.Key)
		} else if toleration.Operator != corev1.TolerationOpExists {
			k.Invalid(p.Child("operator"), string(toleration.Operator), `give a key, or use "Exists" to tolerate every taint`)
		}

		report.EmptyOrOneOf(k.Collector, p.Child("operator"), toleration.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists)
		switch toleration.Operator {
		case "", corev1.TolerationOpEqual:
			k.LabelValue(p.Odd(report.TolerationValue), toleration.Value)
		case corev1.TolerationOpExists:
			if toleration.Value != "" {
				k.Invalid(p.Odd(report.TolerationValue), toleration.Value, "the operator Exists takes no value: remove it")
			}
		}

		report.EmptyOrOneOf(k.Collector, p.Child("effect"), toleration.Effect,
			corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
		if toleration.TolerationSeconds != nil && toleration.Effect != corev1.TaintEffectNoExecute {
			k.Invalid(p.Child("effect"), string(toleration.Effect), `use "NoExecute", or remove tolerationSeconds`)
		}
	}
}
