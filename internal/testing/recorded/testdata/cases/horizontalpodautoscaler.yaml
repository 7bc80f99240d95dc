clusters: [
  "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.37 AllAlpha=true,AllBeta=true",
  "1.33 AllAlpha=true,AllBeta=true", "1.37 AllBeta=false",
]
anchors:
- &queue {type: External, external: {metric: {name: queue}, target: {type: Value, value: "5"}}}
bases:
- name: plain
  object:
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
  create:
    name with dots: {metadata.name: a.b}
    name of 63: {metadata.name: <a*63>}
    name of 64: {metadata.name: <a*64>}
    name of 254: {metadata.name: <a*254>}
    name in capitals: {metadata.name: Web}
    no name: {metadata.name: null}
    generated name: {metadata.name: null, metadata.generateName: web-}
    generated name with dots: {metadata.name: null, metadata.generateName: a.b-}
    bad generated name: {metadata.name: null, metadata.generateName: A_}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad label: {metadata.labels.a b: c d}
    generation: {metadata.generation: 7}
    negative generation: {metadata.generation: -1}
    unknown field: {spec.colour: red}
    target without version: {spec.scaleTargetRef.apiVersion: null}
    target of the core group: {spec.scaleTargetRef.apiVersion: v1}
    target is a replication controller: {spec.scaleTargetRef: {kind: ReplicationController, name: web}}
    target with three steps: {spec.scaleTargetRef.apiVersion: a/b/c}
    target with a slash: {spec.scaleTargetRef: {apiVersion: apps/v1, kind: a/b, name: ..}}
    no spec: {spec: null}
    minimum zero: {spec.minReplicas: 0}
    minimum at maximum: {spec.minReplicas: 5}
    minimum above maximum: {spec.minReplicas: 6}
    both zero: {spec.minReplicas: 0, spec.maxReplicas: 0}
    minimum zero by a queue: {spec.minReplicas: 0, spec.metrics: [*queue]}
    empty metric: {spec.metrics: [{}]}
    type of another source: {spec.metrics: [*queue], spec.metrics.0.type: Pods}
    two sources: {spec.metrics: [*queue], spec.metrics.0.pods: {}}
    two other sources: {spec.metrics: [{type: Object, resource: {}, containerResource: {}}]}
    empty sources: {spec.metrics: [{type: Object, object: {}}, {type: Pods, pods: {}}, {type: Resource, resource: {}}, {type: External, external: {}}, {type: ContainerResource, containerResource: {}}]}
    empty behavior: {spec.behavior: {}}
    scale down alone: {spec.behavior.scaleDown.selectPolicy: Disabled}
    no policies: {spec.behavior.scaleUp.policies: []}
    tolerance: {spec.behavior.scaleUp.tolerance: 50m}
    tiny tolerance: {spec.behavior.scaleDown.tolerance: 1n}
    negative tolerance: {spec.behavior.scaleDown.tolerance: "-1"}
    annotations of v1: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): "[]", metadata.annotations.(autoscaling.alpha.kubernetes.io/behavior): "{}", metadata.annotations.(autoscaling.alpha.kubernetes.io/conditions): x, metadata.annotations.(autoscaling.alpha.kubernetes.io/current-metrics): x}
    annotations of tolerance: {metadata.annotations.(autoscaling.alpha.kubernetes.io/scale-up-tolerance): "1", metadata.annotations.(autoscaling.alpha.kubernetes.io/scale-down-tolerance): "1"}
    with status: {status.desiredReplicas: 3}
  update:
    nothing: {}
    label: {metadata.labels.tier: front}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad generateName: {metadata.generateName: A_}
    minimum zero: {spec.minReplicas: 0, spec.metrics: [*queue]}
    tolerance: {spec.behavior.scaleUp.tolerance: 50m}
    target without version: {spec.scaleTargetRef.apiVersion: null}
- name: full
  like: plain
  set:
    spec.minReplicas: 2
    spec.metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}
    - {type: ContainerResource, containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: requests, selector: {matchLabels: {verb: get}}}, target: {type: AverageValue, averageValue: 1k}}}
    - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 2k}}}
    - *queue
    spec.behavior:
      scaleUp: {stabilizationWindowSeconds: 30, selectPolicy: Min, policies: [{type: Pods, value: 2, periodSeconds: 60}]}
      scaleDown: {stabilizationWindowSeconds: 600}
    status:
      observedGeneration: 1
      lastScaleTime: "2025-01-01T00:00:00Z"
      currentReplicas: 2
      desiredReplicas: 3
      currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 90}}}]
      conditions: [{type: Available, status: "True", reason: Fine, message: fine, lastTransitionTime: "2025-01-01T00:00:00Z"}]
  vary: {create: [spec], update: [spec.scaleTargetRef, spec.minReplicas, spec.maxReplicas, spec.behavior], update-status: [status]}
  create:
    both resource targets: {spec.metrics.0.resource.target.averageValue: "1", spec.metrics.1.containerResource.target.averageUtilization: 1}
    both values: {spec.metrics.3.object.target.averageValue: "1", spec.metrics.4.external.target.averageValue: "1"}
    value zero: {spec.metrics.3.object.target.value: "0", spec.metrics.2.pods.target.averageValue: "-1"}
    tiny value: {spec.metrics.3.object.target.value: 1n}
    metric with a slash: {spec.metrics.2.pods.metric.name: a/b, spec.metrics.4.external.metric.name: a%b}
    object with three steps: {spec.metrics.3.object.describedObject.apiVersion: a/b/c}
    container resource gpu: {spec.metrics.1.containerResource.name: gpu}
    container resource example.com/gpu: {spec.metrics.1.containerResource.name: example.com/gpu}
    container resource hugepages-2Mi: {spec.metrics.1.containerResource.name: hugepages-2Mi}
    container resource ephemeral-storage: {spec.metrics.1.containerResource.name: ephemeral-storage}
    container resource storage: {spec.metrics.1.containerResource.name: storage}
    container resource kubernetes.io/a: {spec.metrics.1.containerResource.name: kubernetes.io/a}
    container resource requests.example.com/a: {spec.metrics.1.containerResource.name: requests.example.com/a}
    longest times: {spec.behavior.scaleUp.stabilizationWindowSeconds: 3600, spec.behavior.scaleUp.policies.0.periodSeconds: 1800}
    longer times: {spec.behavior.scaleUp.stabilizationWindowSeconds: 3601, spec.behavior.scaleUp.policies.0.periodSeconds: 1801}
  update:
    no metrics: {spec.metrics: null}
    object with three steps: {spec.metrics.3.object.describedObject.apiVersion: a/b/c}
  update-status:
    label: {metadata.labels.tier: front}
    bad label: {metadata.labels.a b: c}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    owner: {metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: u}]}
    bad generateName: {metadata.generateName: A_}
    no status: {status: null}
    no current metrics: {status.currentMetrics: []}
    generation of a condition: {status.conditions.0.observedGeneration: 1}
    negative generation of a condition: {status.conditions.0.observedGeneration: -1}
- name: planted
  like: plain
  planted: true
  update:
    bad name: {old.metadata.name: Web}
    minimum zero: {old.spec.minReplicas: 0, old.spec.metrics: [*queue], spec.maxReplicas: 6}
    tolerance: {old.spec.behavior.scaleUp.tolerance: 50m, spec.behavior.scaleDown.tolerance: 10m}
    bad version in a metric of another type:
      old.spec.metrics: [{type: Other, object: {describedObject: {apiVersion: a/b/c, kind: A, name: a}, metric: {name: a}, target: {type: Value, value: "1"}}}]
    target without version: {old.spec.scaleTargetRef.apiVersion: null, spec.maxReplicas: 6}
    other target without version: {old.spec.scaleTargetRef.apiVersion: null, spec.scaleTargetRef.name: other}
    other kind without version: {old.spec.scaleTargetRef.apiVersion: null, spec.scaleTargetRef.kind: StatefulSet}
    other bad version: {old.spec.scaleTargetRef.apiVersion: null, spec.scaleTargetRef.apiVersion: a/b/c}
    object with three steps:
      old.spec.metrics: [{type: Object, object: {describedObject: {apiVersion: a/b/c, kind: A, name: a}, metric: {name: a}, target: {type: Value, value: "1"}}}]
      spec.metrics.0.object.describedObject.apiVersion: d/e/f
