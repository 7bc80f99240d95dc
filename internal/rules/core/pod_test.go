package core_test

import (
	"testing"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

const barePod = `{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}`

func TestPodCreate(t *testing.T) {
	const appArmor = "container.apparmor.security.beta.kubernetes.io/app"
	ruletest.Run(t, barePod, []ruletest.Case{
		{Reason: "a pod starts pending, with service links", Stored: "spec: {enableServiceLinks: true}, status: {phase: Pending, qosClass: BestEffort}"},
		{Reason: "generations are counted from 1.33", Release: 32, Stored: "metadata: {generation: null}"},
		{Reason: "limits stand in for requests", Set: "spec: {containers: [{name: app, image: a, resources: {limits: {cpu: 1, memory: 1Gi}}}]}",
			Stored: "status: {qosClass: Guaranteed}"},
		{Reason: "the pod's limits stand in for its requests", Set: "spec: {resources: {limits: {cpu: 2}}}",
			Stored: `spec: {resources: {requests: {cpu: "2"}}}, status: {qosClass: Burstable}`},
		{Reason: "1.37 limits a pod whose containers are all limited", Release: 37,
			Set:    "spec: {resources: {requests: {cpu: 2}}, containers: [{name: app, image: a, resources: {limits: {cpu: 1}}}]}",
			Stored: `spec: {resources: {limits: {cpu: "2"}}}`},
		{Reason: "a sent class is kept before 1.37", Set: "status: {qosClass: Guaranteed, phase: Running}", Stored: "status: {qosClass: Guaranteed, phase: Pending}"},
		{Reason: "and then worked out", Release: 37, Set: "status: {qosClass: Guaranteed}", Stored: "status: {qosClass: BestEffort}"},
		{Reason: "a negative grace period becomes a second", Set: "spec: {terminationGracePeriodSeconds: -5}", Stored: "spec: {terminationGracePeriodSeconds: 1}"},
		{Reason: "the AppArmor annotation is warned of, with a refusal too", Set: "metadata: {annotations: {" + appArmor + ": unconfined}}, spec: {hostname: A}",
			Want: []string{"server/deprecated-annotation metadata.annotations[" + appArmor + "]", "Invalid spec.hostname"}},
		{Reason: "1.33 adds that annotation", Release: 33, Set: "spec: {securityContext: {appArmorProfile: {type: RuntimeDefault}}}",
			Stored: "metadata: {annotations: {" + appArmor + ": runtime/default}}"},
		{Reason: "a token needs an account", Set: "spec: {volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]}",
			Want: []string{"Forbidden spec.volumes[0].projected.sources[0].serviceAccountToken"}, Says: "set serviceAccountName"},
	})
}

func TestPodUpdate(t *testing.T) {
	const gated = "spec: {schedulingGates: [{name: a}], nodeSelector: {disk: ssd}}"
	cases := []ruletest.Case{
		{Reason: "an image may change", Set: "spec: {containers: [{name: app, image: 'app:2'}]}"},
		{Reason: "most fields may not", Old: "spec: {hostname: a}", Set: "spec: {hostname: b}", Want: []string{"Forbidden spec"}, Says: `spec.hostname: "a" -> "b"`},
		{Reason: "a deadline may come closer", Old: "spec: {activeDeadlineSeconds: 5}", Set: "spec: {activeDeadlineSeconds: 4}"},
		{Reason: "and not move away", Old: "spec: {activeDeadlineSeconds: 5}", Set: "spec: {activeDeadlineSeconds: 6}",
			Want: []string{"Invalid spec.activeDeadlineSeconds"}, Says: "5 -> 6"},
		{Reason: "a toleration stays", Old: "spec: {tolerations: [{operator: Exists}]}", Set: "spec: {tolerations: null}", Want: []string{"Forbidden spec.tolerations"}},
		{Reason: "a waiting pod may narrow its nodes", Old: gated, Set: "spec: {schedulingGates: null, nodeSelector: {zone: a}}"},
		{Reason: "and not widen them", Old: gated, Set: "spec: {nodeSelector: null}", Want: []string{"Invalid spec.nodeSelector"}},
		{Reason: "no gate is added", Old: gated, Set: "spec: {schedulingGates: [{name: b}]}", Want: []string{"Forbidden spec.schedulingGates[0].name"}},
		{Reason: "the default of a probe's protocol is no change", Release: 37, Gates: map[feature.Feature]bool{feature.H2CContainerProbe: true},
			Old: "spec: {containers: [{name: app, image: a, livenessProbe: {httpGet: {port: 80}}}]}", Set: "metadata: {labels: {app: db}}"},
		{Reason: "1.31 resizes by update under the gate", Release: 31, Gates: map[feature.Feature]bool{feature.InPlacePodVerticalScaling: true},
			Old: "spec: {containers: [{name: app, image: a, resources: {requests: {cpu: 1}}}]}",
			Set: "spec: {containers: [{name: app, image: a, resources: {requests: {cpu: 2}}}]}"},
	}
	for i := range cases {
		cases[i].Op = request.Update
	}
	ruletest.Run(t, barePod, cases)
}

func TestPodStatus(t *testing.T) {
	const (
		failed  = "status: {containerStatuses: [{name: app, state: {terminated: {exitCode: 1}}}]}"
		running = "status: {containerStatuses: [{name: app, state: {running: {}}}]}"
	)
	cases := []ruletest.Case{
		{Reason: "the list of addresses follows the first", Set: "status: {podIP: 10.0.0.1}", Stored: "status: {podIPs: [{ip: 10.0.0.1}]}"},
		{Reason: "one address of a family", Set: "status: {podIPs: [{ip: 10.0.0.1}, {ip: 10.0.0.2}]}", Want: []string{"Invalid status.podIPs"}},
		{Reason: "a failed container restarts", Old: "spec: {restartPolicy: OnFailure}, " + failed, Set: running},
		{Reason: "unless the pod never does", Old: "spec: {restartPolicy: Never}, " + failed, Set: running, Want: []string{"Forbidden status.containerStatuses[0].state"}},
		{Reason: "the class stays if it is left out", Old: "status: {qosClass: BestEffort}", Set: "status: null", Stored: "status: {qosClass: BestEffort}"},
		{Reason: "a condition's type is found in the object", Set: "status: {conditions: [{type: 'a b'}]}", Want: []string{"Invalid status.conditions[0].type"}},
		{Reason: "a field of a closed gate is dropped", Release: 33, Set: "status: {observedGeneration: 1}",
			Want: []string{"advice/dropped-field status.observedGeneration"}, Stored: "status: {observedGeneration: null}"},
	}
	for i := range cases {
		cases[i].Op = request.UpdateStatus
	}
	ruletest.Run(t, barePod, cases)
}

func TestPodDiff(t *testing.T) {
	const (
		inCluster = `metadata: {labels: {topology.kubernetes.io/zone: a}}, spec: {nodeName: a, priority: 0, preemptionPolicy: PreemptLowerPriority,
 serviceAccountName: default, volumes: [{name: kube-api-access-x, projected: {sources: [{serviceAccountToken: {path: token}}]}}],
 tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}],
 ephemeralContainers: [{name: debug, image: a}],
 containers: [{name: app, image: "app:1", volumeMounts: [{name: kube-api-access-x, mountPath: /token}]}]}`
		spread = "spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [app], labelSelector: "
	)
	ruletest.Diff(t, barePod, []ruletest.DiffCase{
		{Reason: "what a cluster adds is no change", Live: inCluster, Want: admission.NoChange},
		{Reason: "nor are merged label keys", Live: spread + "{matchExpressions: [{key: app, operator: In, values: [web]}]}}]}", Desired: spread + "{}}]}", Want: admission.NoChange},
		{Reason: "an image changes in place", Live: inCluster, Desired: "spec: {containers: [{name: app, image: 'app:2'}]}", Want: admission.InPlace},
		{Reason: "another node needs a new pod", Live: inCluster, Desired: "spec: {nodeName: b}", Want: admission.NeedsRecreation},
		{Reason: "and so does dropping an account of one's own", Live: "spec: {serviceAccountName: web}", Want: admission.NeedsRecreation},
	})
}
