package statefulsettest

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
)

func podTemplate(t *rapid.T, claims []corev1.PersistentVolumeClaim) corev1.PodTemplateSpec {
	spec := corev1.PodSpec{
		Volumes:                       volumes(t),
		RestartPolicy:                 oneOf(t, "restartPolicy", "", corev1.RestartPolicyAlways),
		TerminationGracePeriodSeconds: optional[int64](t, "terminationGracePeriodSeconds", 30, 0, 3600),
		DNSPolicy:                     oneOf(t, "dnsPolicy", "", corev1.DNSClusterFirst, corev1.DNSDefault, corev1.DNSNone),
		ServiceAccountName:            oneOf(t, "serviceAccountName", "", "default"),
		SchedulerName:                 oneOf(t, "schedulerName", "", corev1.DefaultSchedulerName, "custom"),
		Hostname:                      oneOf(t, "hostname", "", "", "overwritten"),
		HostNetwork:                   sometimes(t, "hostNetwork"),
		EnableServiceLinks:            flag(t, "enableServiceLinks"),
		AutomountServiceAccountToken:  flag(t, "automountServiceAccountToken"),
		NodeSelector:                  maybe(t, "nodeSelector", func(t *rapid.T) map[string]string { return labels(t, 1) }),
		SecurityContext:               maybe(t, "securityContext", podSecurity),
		Affinity:                      maybe(t, "affinity", affinity),
		Tolerations:                   maybe(t, "tolerations", tolerations),
		TopologySpreadConstraints:     maybe(t, "topologySpreadConstraints", spreadConstraints),
	}
	if spec.DNSPolicy == corev1.DNSNone || sometimes(t, "dnsConfig") {
		spec.DNSConfig = &corev1.PodDNSConfig{
			Nameservers: subset(t, "nameservers", 1, "192.0.2.53", "2001:db8::53"),
			Searches:    subset(t, "searches", 0, "example.com", "svc.example."),
			Options:     subset(t, "options", 0, corev1.PodDNSConfigOption{Name: "ndots", Value: optional(t, "ndots", "2")}),
		}
	}
	if sometimes(t, "extras") {
		spec.ImagePullSecrets = []corev1.LocalObjectReference{reference(t)}
		spec.HostAliases = []corev1.HostAlias{{IP: "192.0.2.1", Hostnames: []string{"peer.example.com"}}}
		spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: "example.com/ready"}}
	}
	addContainers(t, &spec, claims)
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labels(t, 1), Annotations: maybe(t, "annotations", annotations)},
		Spec:       spec,
	}
}

func podSecurity(t *rapid.T) *corev1.PodSecurityContext {
	return &corev1.PodSecurityContext{
		RunAsUser:           optional[int64](t, "runAsUser", 1000, 0, 2147483647),
		FSGroup:             optional[int64](t, "fsGroup", 2000, 0),
		FSGroupChangePolicy: optional(t, "fsGroupChangePolicy", corev1.FSGroupChangeAlways, corev1.FSGroupChangeOnRootMismatch),
		SupplementalGroups:  subset[int64](t, "supplementalGroups", 0, 1, 65534),
		Sysctls:             subset(t, "sysctls", 0, corev1.Sysctl{Name: "kernel.shm_rmid_forced", Value: "1"}),
		SeccompProfile:      optional(t, "seccompProfile", corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}),
	}
}

func affinity(t *rapid.T) *corev1.Affinity {
	nodes := func() corev1.NodeSelectorTerm {
		return corev1.NodeSelectorTerm{MatchExpressions: subset(t, "nodes", 1,
			corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{"a", "b"}},
			corev1.NodeSelectorRequirement{Key: "cores", Operator: corev1.NodeSelectorOpGt, Values: []string{"4"}},
			corev1.NodeSelectorRequirement{Key: "spot", Operator: corev1.NodeSelectorOpDoesNotExist},
		)}
	}
	pods := func() corev1.PodAffinityTerm {
		return corev1.PodAffinityTerm{
			LabelSelector: anySelector(t),
			TopologyKey:   oneOf(t, "topologyKey", corev1.LabelHostname, corev1.LabelTopologyZone),
		}
	}
	weight := rapid.Int32Range(1, 100).Draw(t, "weight")

	a := &corev1.Affinity{}
	if coin(t, "nodeAffinity") {
		a.NodeAffinity = &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution:  &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{nodes()}},
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{Weight: weight, Preference: nodes()}},
		}
	}
	if coin(t, "podAffinity") {
		a.PodAffinity = &corev1.PodAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{Weight: weight, PodAffinityTerm: pods()}},
		}
	}
	if coin(t, "podAntiAffinity") {
		a.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{pods()}}
	}
	return a
}

func tolerations(t *rapid.T) []corev1.Toleration {
	return subset(t, "tolerations", 1,
		corev1.Toleration{Operator: corev1.TolerationOpExists},
		corev1.Toleration{Key: "dedicated", Value: "db", Effect: corev1.TaintEffectNoSchedule},
		corev1.Toleration{
			Key: corev1.TaintNodeNotReady, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute,
			TolerationSeconds: optional[int64](t, "tolerationSeconds", 300, 0),
		},
	)
}

func spreadConstraints(t *rapid.T) (constraints []corev1.TopologySpreadConstraint) {
	for _, key := range subset(t, "topologyKeys", 1, corev1.LabelTopologyZone, corev1.LabelHostname) {
		constraints = append(constraints, corev1.TopologySpreadConstraint{
			TopologyKey:       key,
			MaxSkew:           oneOf[int32](t, "maxSkew", 1, 3),
			WhenUnsatisfiable: oneOf(t, "whenUnsatisfiable", corev1.DoNotSchedule, corev1.ScheduleAnyway),
			LabelSelector:     anySelector(t),
		})
	}
	return constraints
}
