clusters: [
  "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.37 AllAlpha=true,AllBeta=true",
  "1.35 AllAlpha=true,AllBeta=true", "1.37 AllBeta=false",
  "1.36 MutablePodResourcesForSuspendedJobs=false", "1.36 MutableSchedulingDirectivesForSuspendedJobs=false",
]
anchors:
- &linux {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: os, operator: Exists}]}]}}
- &apart {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}}]}
bases:
- name: suspended
  object:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      suspend: true
      manualSelector: true
      selector: {matchLabels: {app: migrate}}
      template:
        metadata: {labels: {app: migrate}}
        spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}], initContainers: [{name: init, image: "init:1"}]}
  update:
    node selector: {spec.template.spec.nodeSelector.zone: a}
    node selector and resume: {spec.template.spec.nodeSelector.zone: a, spec.suspend: false}
    tolerations: {spec.template.spec.tolerations: [{operator: Exists}]}
    gates: {spec.template.spec.schedulingGates: [{name: queue}]}
    labels and annotations: {spec.template.metadata.labels.tier: a, spec.template.metadata.annotations.note: x}
    template finalizer: {spec.template.metadata.finalizers: [example.com/a]}
    node affinity: {spec.template.spec.affinity.nodeAffinity: *linux}
    no more node affinity: {old.spec.template.spec.affinity.nodeAffinity: *linux, spec.template.spec.affinity: null}
    empty affinity: {spec.template.spec.affinity: {}}
    no more empty affinity: {old.spec.template.spec.affinity: {}, spec.template.spec.affinity: null}
    pod affinity: {spec.template.spec.affinity.podAntiAffinity: *apart}
    no more pod affinity: {old.spec.template.spec.affinity.podAntiAffinity: *apart, spec.template.spec.affinity: null}
    image: {spec.template.spec.containers.0.image: web:2}
    newer pod field: {old.spec.template.spec.volumes: [{name: tmp, emptyDir: {mode: 448}}], spec.template.spec.volumes.0.emptyDir.mode: 511}
    resources: {spec.template.spec.containers.0.resources.requests.cpu: "1"}
    resources of init: {spec.template.spec.initContainers.0.resources.limits.memory: 1Gi}
    resources of the pod: {spec.template.spec.resources.requests.cpu: "1"}
    resources and image: {spec.template.spec.containers.0.resources.requests.cpu: "1", spec.template.spec.containers.0.image: web:2}
    resources and name: {spec.template.spec.containers.0.resources.requests.cpu: "1", spec.template.spec.containers.0.name: other}
    resource claims: {old.spec.template.spec.resourceClaims: [{name: gpu, resourceClaimName: gpu}], spec.template.spec.containers.0.resources.claims: [{name: gpu}]}
    another container: {spec.template.spec.containers.1: {name: other, image: "web:1"}}
    resources when running: {old.spec.suspend: false, spec.template.spec.containers.0.resources.requests.cpu: "1"}
    node selector after a start: {old.status.startTime: "2025-01-01T00:00:00Z", spec.template.spec.nodeSelector.zone: a}
    node selector after a stop: {old.status: {startTime: "2025-01-01T00:00:00Z", conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.nodeSelector.zone: a}
    node selector while stopping: {old.status: {active: 1, startTime: "2025-01-01T00:00:00Z", conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.nodeSelector.zone: a}
    node selector with pods and no start: {old.status.active: 1, spec.template.spec.nodeSelector.zone: a}
    node selector after resuming: {old.status.conditions: [{type: Suspended, status: "False"}], spec.template.spec.nodeSelector.zone: a}
    resources after a start: {old.status.startTime: "2025-01-01T00:00:00Z", spec.template.spec.containers.0.resources.requests.cpu: 1m}
    resources after a stop: {old.status: {startTime: "2025-01-01T00:00:00Z", conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.containers.0.resources.requests.cpu: 1m}
    resources while stopping: {old.status: {active: 1, startTime: "2025-01-01T00:00:00Z", conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.containers.0.resources.requests.cpu: 1m}
    resources with pods and no start: {old.status.active: 1, spec.template.spec.containers.0.resources.requests.cpu: 1m}
    resources after resuming: {old.status.conditions: [{type: Suspended, status: "False"}], spec.template.spec.containers.0.resources.requests.cpu: 1m}
    node selector after a start and resuming: {old.status: {startTime: "2025-01-01T00:00:00Z", conditions: [{type: Suspended, status: "False"}]}, spec.template.spec.nodeSelector.zone: a}
    node selector with terminating pods: {old.status: {terminating: 1, conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.nodeSelector.zone: a}
    node selector with pods and the condition: {old.status: {active: 1, conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.nodeSelector.zone: a}
    resources after a start and resuming: {old.status: {startTime: "2025-01-01T00:00:00Z", conditions: [{type: Suspended, status: "False"}]}, spec.template.spec.containers.0.resources.requests.cpu: 1m}
    resources with terminating pods: {old.status: {terminating: 1, conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.containers.0.resources.requests.cpu: 1m}
    resources with pods and the condition: {old.status: {active: 1, conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.containers.0.resources.requests.cpu: 1m}
    image after a start and resuming: {old.status: {startTime: "2025-01-01T00:00:00Z", conditions: [{type: Suspended, status: "False"}]}, spec.template.spec.containers.0.image: web:2}
    image with terminating pods: {old.status: {terminating: 1, conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.containers.0.image: web:2}
    image with pods and the condition: {old.status: {active: 1, conditions: [{type: Suspended, status: "True"}]}, spec.template.spec.containers.0.image: web:2}
    resources and node selector: {spec.template.spec.containers.0.resources.requests.cpu: "1", spec.template.spec.nodeSelector.zone: a}
    resources and label: {spec.template.spec.containers.0.resources.requests.cpu: "1", spec.template.metadata.labels.tier: a}
    resources and finalizer: {spec.template.spec.containers.0.resources.requests.cpu: "1", spec.template.metadata.finalizers: [example.com/a]}
    label after a stop: {old.status: {startTime: "2025-01-01T00:00:00Z", conditions: [{type: Suspended, status: "True"}]}, spec.template.metadata.labels.tier: a}
    label with pods and no start: {old.status.active: 1, spec.template.metadata.labels.tier: a}
    image with pods and no start: {old.status.active: 1, spec.template.spec.containers.0.image: web:2}
