# What only alpha gates do to a Pod, release by release.
clusters: ["1.31 AllAlpha=true,AllBeta=true", "1.32 AllAlpha=true,AllBeta=true", "1.33 AllAlpha=true,AllBeta=true", "1.35 AllAlpha=true,AllBeta=true", "1.36 AllAlpha=true,AllBeta=true", "1.37 AllAlpha=true,AllBeta=true", "1.37 PodLevelResourcesFixDefaulting=false"]
bases:
- name: sized
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      initContainers: [{name: setup, image: "setup:1", resources: {requests: {cpu: "1"}}}]
      containers: [{name: app, image: "app:1", resources: {requests: {cpu: "1", ephemeral-storage: 1Gi}}}]
  create:
    mirror with claims: {metadata.annotations.(kubernetes.io/config.mirror): a, spec.nodeName: a, spec.resourceClaims: [{name: a, resourceClaimName: a}]}
    policy given: {spec.containers.0.resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}
    memory limit: {spec.containers.0.resources: {limits: {memory: 1Gi}}}
    probe: {spec.containers.0.readinessProbe.httpGet.port: 80, spec.containers.0.lifecycle.preStop.httpGet.port: 80}
    grpc probe: {spec.containers.0.readinessProbe.grpc.port: 80}
    pod limits: {spec.resources.limits: {cpu: "2", memory: 1Gi}, spec.containers.0.resources.limits: {cpu: "1", hugepages-2Mi: 4Mi}}
    pod limits alone: {spec.resources.limits: {cpu: "2", memory: 1Gi}, spec.initContainers: null, spec.containers.0.resources: null}
  update:
    empty pod resources removed: {old.spec.resources: {}, spec.resources: null}
    empty pod resources added: {spec.resources: {}}
    resized: {spec.containers.0.resources.requests.cpu: "2"}
    resized while running:
      old.status: {phase: Running, containerStatuses: [{name: app, allocatedResources: {cpu: "1"}}]}
      spec.containers.0.resources.requests.cpu: "2"
    memory added: {spec.containers.0.resources.requests.memory: 1Gi}
    storage resized: {spec.containers.0.resources.requests.ephemeral-storage: 2Gi}
    init resized: {spec.initContainers.0.resources.requests.cpu: "2"}
    policy changed: {spec.containers.0.resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}
    probe resent: {old.spec.containers.0.readinessProbe.httpGet.port: 80}
- name: reported
  like: sized
  set:
    spec.volumes: [{name: a, persistentVolumeClaim: {claimName: a}}, {name: b, emptyDir: {}}]
    spec.resourceClaims: [{name: gpu, resourceClaimName: gpu}]
    status: {}
  update-status:
    health: {status.volumeHealth: [{name: a, healthConditions: [{status: Degraded, reason: A}]}, {name: b}]}
    health twice: {status.volumeHealth: [{name: a}, {name: a}]}
    long health: {status.volumeHealth: [{name: a, healthConditions: [{status: Degraded, reason: <a*257>, message: <a*1025>}, {status: DataLoss, reason: <a*256>, message: <a*1024>}]}]}
    much health: {status.volumeHealth: [{name: a, healthConditions: {$times: 17, $of: {status: Degraded, reason: A$i}}}]}
    no image: {status.containerStatuses: [{name: app, volumeMounts: [{name: a, mountPath: /a, volumeStatus: {}}]}]}
    empty image: {status.containerStatuses: [{name: app, volumeMounts: [{name: a, mountPath: /a, volumeStatus: {image: {}}}]}]}
    long image: {status.containerStatuses: [{name: app, volumeMounts: [{name: a, mountPath: /a, volumeStatus: {image: {imageRef: <a*257>}}}]}]}
    claimed: {status.nodeAllocatableResourceClaimStatuses: [{resourceClaimName: gpu, containers: [app], resources: {cpu: "0.0001"}, mapping: [{name: cpu, quantity: "0.0001"}]}]}
    claimed nothing: {status.nodeAllocatableResourceClaimStatuses: [{resourceClaimName: gpu}]}
    claimed twice: {status.nodeAllocatableResourceClaimStatuses: {$times: 2, $of: {resourceClaimName: gpu, containers: [app, app, other], resources: {cpu: "1"}, mapping: [{name: cpu, quantity: "1"}]}}}
    claimed badly:
      status.nodeAllocatableResourceClaimStatuses:
      - resourceClaimName: other
        containers: [app]
        resources: {cpu: "-1", pods: "1", ephemeral-storage: "1", hugepages-2Mi: "1"}
        mapping: [{name: cpu, quantity: "-1"}, {name: pods, quantity: "1"}, {name: ephemeral-storage, quantity: "0"}, {name: hugepages-2Mi}, {name: cpu, quantity: "1"}]
        overhead: [{name: cpu}, {name: memory, perPod: "-1", perContainer: "-1"}, {name: cpu, perPod: "1"}]
- name: whole
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      resources: {limits: {cpu: "2", memory: 1Gi}}
      containers: [{name: app, image: "app:1", resources: {requests: {cpu: "1"}}}]
  update:
    as it was sent: {spec.resources: {limits: {cpu: "2", memory: 1Gi}}}
    left out: {spec.resources: null}
    emptied: {spec.resources: {}}
    one limit left out: {spec.resources: {limits: {cpu: "2"}}}
    limits left out: {spec.resources: {requests: {cpu: "1", memory: 1Gi}}}
    another limit: {spec.resources: {limits: {cpu: "3", memory: 1Gi}}}
    implied limit left out:
      old.spec.resources: {requests: {cpu: "1"}}
      old.spec.containers.0.resources.limits.cpu: "2"
      spec.resources: {requests: {cpu: "1"}}
