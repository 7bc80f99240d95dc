# Updates of a Pod's status.
clusters: ["1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.34 AllAlpha=true,AllBeta=true", "1.37 AllAlpha=true,AllBeta=true", "1.37 AllBeta=false"]
anchors:
- &running {running: {startedAt: "2021-01-01T00:00:00Z"}}
- &failed {terminated: {exitCode: 1}}
- &done {terminated: {exitCode: 0}}
bases:
- name: running
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      restartPolicy: Never
      initContainers: [{name: setup, image: "setup:1"}]
      containers: [{name: app, image: "app:1"}]
    status:
      phase: Running
      qosClass: BestEffort
      podIP: 10.0.0.1
      podIPs: [{ip: 10.0.0.1}, {ip: "fd00::1"}]
      hostIP: 192.0.2.1
      hostIPs: [{ip: 192.0.2.1}]
      conditions: [{type: Ready, status: "True"}]
      initContainerStatuses: [{name: setup, state: *done}]
      containerStatuses: [{name: app, state: *running, user: {linux: {uid: 1, gid: 1, supplementalGroups: [1]}}}]
  vary: {update-status: [status]}
  except: [status.containerStatuses.0.state.running]
  update-status:
    spec changed: {spec.containers.0.image: "app:2", spec.nodeName: a}
    metadata changed: {metadata.labels.a: b, metadata.annotations.a: b, metadata.finalizers: [example.com/a]}
    owner added: {metadata.ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a}]}
    deletion set: {metadata.deletionTimestamp: "2021-01-01T00:00:00Z"}
    bad label: {metadata.labels.a: "a b"}
    mirror added: {metadata.annotations.(kubernetes.io/config.mirror): a}
    bad deletion cost: {metadata.annotations.(controller.kubernetes.io/pod-deletion-cost): a}
    nominated: {status.nominatedNodeName: a}
    nominated badly: {status.nominatedNodeName: A_}
    nominated when bound: {old.spec.nodeName: a, status.nominatedNodeName: b}
    generation observed: {status.observedGeneration: 1, status.conditions.0.observedGeneration: 1}
    negative generation: {status.observedGeneration: -1, status.conditions.0.observedGeneration: -1}
    generation forgotten: {old.status.observedGeneration: 1, old.status.conditions.0.observedGeneration: 1, status.observedGeneration: null, status.conditions.0.observedGeneration: null}
    two of a family: {status.podIPs.1.ip: 10.0.0.2, status.hostIPs.1.ip: 192.0.2.2}
    leading zeros: {status.podIP: 010.0.0.1, status.podIPs: null, status.hostIP: 192.0.2.01, status.hostIPs.0.ip: 192.0.2.01}
    capitals: {status.podIPs.1.ip: "FD00::1"}
    restarted: {old.status.containerStatuses.0.state: *failed, status.containerStatuses.0.state: *running}
    restarted always: {old.spec.restartPolicy: Always, old.status.containerStatuses.0.state: *done, status.containerStatuses.0.state: *running}
    restarted on failure: {old.spec.restartPolicy: OnFailure, old.status.containerStatuses.0.state: *failed, status.containerStatuses.0.state: *running}
    restarted on success: {old.spec.restartPolicy: OnFailure, old.status.containerStatuses.0.state: *done, status.containerStatuses.0.state: *running}
    restarted by its own policy: {old.spec.containers.0.restartPolicy: Always, old.status.containerStatuses.0.state: *done, status.containerStatuses.0.state: *running}
    restarted by a rule:
      old.spec.containers.0.restartPolicy: Never
      old.spec.containers.0.restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]
      old.status.containerStatuses.0.state: *failed
      status.containerStatuses.0.state: *running
    all restarted by a rule:
      old.spec.containers.0.restartPolicy: Never
      old.spec.containers.0.restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [1]}}]
      status.initContainerStatuses.0.state: {waiting: {}}
    init restarted: {status.initContainerStatuses.0.state: *running}
    init restarted under always: {old.spec.restartPolicy: Always, status.initContainerStatuses.0.state: *running}
    sidecar restarted: {old.spec.initContainers.0.restartPolicy: Always, status.initContainerStatuses.0.state: *running}
    ephemeral restarted: {old.status.ephemeralContainerStatuses: [{name: debug, state: *failed}], status.ephemeralContainerStatuses.0.state: *running}
    user on windows: {old.spec.os.name: windows, old.status.containerStatuses.0.user: null, status.containerStatuses.0.user.linux: {uid: 1, gid: 1}}
    repeated owners: {metadata.ownerReferences: {$times: 2, $of: {apiVersion: v1, kind: A, name: a, uid: u1}}}
    resized: {status.resize: InProgress, status.containerStatuses.0.allocatedResources.cpu: "0.0001", status.containerStatuses.0.resources.limits.cpu: "0.0001"}
    mounts: {status.containerStatuses.0.volumeMounts: [{name: a, mountPath: /a, readOnly: true, recursiveReadOnly: Enabled}]}
    stop signal: {status.containerStatuses.0.stopSignal: SIGTERM}
- name: claims
  like: running
  set:
    spec.resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
    spec.containers.0.resources: {claims: [{name: gpu}], limits: {example.com/gpu: "1"}}
    spec.volumes: [{name: a, persistentVolumeClaim: {claimName: a}}]
    status.resourceClaimStatuses: [{name: gpu, resourceClaimName: web-gpu}]
  vary: {update-status: [status.resourceClaimStatuses]}
  update-status:
    image digest: {status.containerStatuses.0.volumeMounts: [{name: image, mountPath: /a, volumeStatus: {image: {imageRef: a}}}]}
    no image digest: {status.containerStatuses.0.volumeMounts: [{name: image, mountPath: /a, volumeStatus: {image: {}}}]}
    health: {status.containerStatuses.0.allocatedResourcesStatus: [{name: "claim:gpu", resources: [{resourceID: a, health: Healthy}]}]}
    bad health: {status.containerStatuses.0.allocatedResourcesStatus: [{name: other, resources: [{resourceID: a, health: Ill}, {resourceID: a}]}]}
    health message: {status.containerStatuses.0.allocatedResourcesStatus: [{name: "claim:gpu", resources: [{resourceID: a, health: Healthy, message: <a*1025>}]}]}
    extended claim: {status.extendedResourceClaimStatus: {resourceClaimName: a, requestMappings: [{containerName: app, resourceName: example.com/gpu, requestName: a}]}}
    bad extended claim: {status.extendedResourceClaimStatus: {resourceClaimName: A_, requestMappings: [{containerName: other, resourceName: a, requestName: A_}]}}
    empty extended claim: {status.extendedResourceClaimStatus: {}}
    resource mapped twice: {status.extendedResourceClaimStatus: {resourceClaimName: a, requestMappings: {$times: 2, $of: {containerName: app, resourceName: example.com/gpu, requestName: a$i}}}}
    request mapped twice: {status.extendedResourceClaimStatus: {resourceClaimName: a, requestMappings: {$times: 2, $of: {containerName: c$i, resourceName: example.com/gpu, requestName: a}}}}
    mapping twice: {status.extendedResourceClaimStatus: {resourceClaimName: a, requestMappings: {$times: 2, $of: {containerName: app, resourceName: example.com/gpu, requestName: a}}}}
    pod amounts: {status.allocatedResources.cpu: "0.0001", status.resources.limits.cpu: "0.0001"}
    volume health: {status.volumeHealth: [{name: a, healthConditions: [{status: Degraded, reason: A}]}]}
    claimed amounts: {status.nodeAllocatableResourceClaimStatuses: [{resourceClaimName: web-gpu, containers: [app]}]}
