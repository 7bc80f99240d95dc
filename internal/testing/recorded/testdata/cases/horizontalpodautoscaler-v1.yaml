clusters: [
  "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.37 AllAlpha=true,AllBeta=true",
  "1.33 AllAlpha=true,AllBeta=true",
]
anchors:
- &memory '[{"type":"Resource","resource":{"name":"memory","targetAverageValue":"1024Mi"}}]'
- &queue '[{"type":"External","external":{"metricName":"queue","targetValue":"5"}}]'
- &slow '{"scaleDown":{"stabilizationWindowSeconds":600}}'
- &able '[{"type":"AbleToScale","status":"True","lastTransitionTime":"2025-01-01T00:00:00Z"}]'
- &busy '[{"type":"Resource","resource":{"name":"cpu","currentAverageUtilization":70,"currentAverageValue":"1"}}]'
bases:
- name: plain
  object:
    apiVersion: autoscaling/v1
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
    field of v2: {spec.metrics: []}
    metrics: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): *memory}
    metrics and cpu: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): *memory, spec.targetCPUUtilizationPercentage: 50}
    metrics and bad cpu: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): *memory, spec.targetCPUUtilizationPercentage: 0}
    minimum zero by a queue: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): *queue, spec.minReplicas: 0}
    no metrics: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): "[]"}
    unreadable metrics: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): "[{"}
    cpu twice: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): '[{"type":"Resource","resource":{"name":"cpu","targetAverageUtilization":30}}]', spec.targetCPUUtilizationPercentage: 50}
    empty metrics:
      metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): '[{},{"type":"Object","object":{}},{"type":"Pods","pods":{}},{"type":"Resource","resource":{}},{"type":"External","external":{}},{"type":"ContainerResource","containerResource":{}}]'
    all metrics:
      metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): >-
        [{"type":"Object","object":{"target":{"kind":"Service","name":"web"},"metricName":"a","targetValue":"1","averageValue":"2","selector":{}}},
        {"type":"Pods","pods":{"metricName":"a","targetAverageValue":1000}},
        {"type":"External","external":{"metricName":"a","metricSelector":{"matchLabels":{"a":"b"}},"targetAverageValue":"1"}},
        {"type":"ContainerResource","containerResource":{"name":"cpu","container":"web","targetAverageUtilization":5}}]
    object by average: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): '[{"type":"Object","object":{"target":{"kind":"Service","name":"web"},"metricName":"a","averageValue":"2"}}]'}
    object of value zero: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): '[{"type":"Object","object":{"target":{"kind":"Service","name":"web"},"metricName":"a","targetValue":"-1","averageValue":"2"}}]'}
    behavior without policies: {metadata.annotations.(autoscaling.alpha.kubernetes.io/behavior): *slow}
    behavior: {metadata.annotations.(autoscaling.alpha.kubernetes.io/behavior): '{"ScaleDown":{"Policies":[{"Type":"Pods","Value":1,"PeriodSeconds":60}]}}'}
    behavior with tolerance: {metadata.annotations.(autoscaling.alpha.kubernetes.io/behavior): '{"scaleUp":{"tolerance":"50m","policies":[{"type":"Pods","value":1,"periodSeconds":60}]}}'}
    empty behavior: {metadata.annotations.(autoscaling.alpha.kubernetes.io/behavior): "{}"}
    annotations of tolerance: {metadata.annotations.(autoscaling.alpha.kubernetes.io/scale-up-tolerance): "1", metadata.annotations.(autoscaling.alpha.kubernetes.io/scale-down-tolerance): "1"}
    annotations of the status: {metadata.annotations.(autoscaling.alpha.kubernetes.io/conditions): *able, metadata.annotations.(autoscaling.alpha.kubernetes.io/current-metrics): *busy}
  update:
    nothing: {}
    label: {metadata.labels.tier: front}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad generateName: {metadata.generateName: A_}
    add metrics: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): *memory}
    keep metrics: {old.metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): *memory}
    remove metrics: {old.metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): *memory, metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): null}
    spell out the default: {spec.targetCPUUtilizationPercentage: 80}
    annotations of the status: {metadata.annotations.(autoscaling.alpha.kubernetes.io/conditions): *able}
- name: full
  like: plain
  set:
    spec.minReplicas: 2
    spec.targetCPUUtilizationPercentage: 60
    status: {observedGeneration: 1, lastScaleTime: "2025-01-01T00:00:00Z", currentReplicas: 2, desiredReplicas: 3, currentCPUUtilizationPercentage: 90}
  vary: {create: [spec], update: [spec], update-status: [status]}
  update-status:
    label: {metadata.labels.tier: front}
    bad label: {metadata.labels.a b: c}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    owner: {metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: u}]}
    bad generateName: {metadata.generateName: A_}
    no status: {status: null}
    conditions: {metadata.annotations.(autoscaling.alpha.kubernetes.io/conditions): *able}
    condition with generation: {metadata.annotations.(autoscaling.alpha.kubernetes.io/conditions): '[{"type":"AbleToScale","status":"True","observedGeneration":1}]'}
    current metrics: {metadata.annotations.(autoscaling.alpha.kubernetes.io/current-metrics): *busy}
    negative generation of a condition: {metadata.annotations.(autoscaling.alpha.kubernetes.io/conditions): '[{"type":"AbleToScale","status":"True","observedGeneration":-1}]'}
    all current metrics:
      metadata.annotations.(autoscaling.alpha.kubernetes.io/current-metrics): >-
        [{"type":"Object","object":{"averageValue":"2"}},{"type":"Pods","pods":{"metricName":"a"}},{"type":"External","external":{"currentAverageValue":"1"}},
        {"type":"ContainerResource","containerResource":{"name":"cpu","container":"web"}}]
    no current metrics: {metadata.annotations.(autoscaling.alpha.kubernetes.io/current-metrics): "[]"}
    metrics: {metadata.annotations.(autoscaling.alpha.kubernetes.io/metrics): *memory}
