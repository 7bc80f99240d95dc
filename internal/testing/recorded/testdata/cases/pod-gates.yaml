# What a release or a gate changes in a pod spec. A ReplicaSet holds it, as releases before
# 1.34 do not check a StatefulSet's. The mixed clusters tell gates apart that others switch together.
clusters:
- "1.31"
- "1.32"
- "1.33"
- "1.34"
- "1.35"
- "1.36"
- "1.37"
- 1.31 AllAlpha=true,AllBeta=true
- 1.32 AllAlpha=true,AllBeta=true
- 1.33 AllAlpha=true,AllBeta=true
- 1.34 AllAlpha=true,AllBeta=true
- 1.37 AllAlpha=true,AllBeta=true
- 1.31 AllBeta=false
- 1.34 AllBeta=false
- 1.37 AllBeta=false
- 1.31 SidecarContainers=false,InPlacePodVerticalScaling=true,ImageVolume=true,MatchLabelKeysInPodAffinity=false,RecursiveReadOnlyMounts=false,VolumeAttributesClass=true,UserNamespacesSupport=true
- 1.32 PodLifecycleSleepActionAllowZero=true,SELinuxChangePolicy=true,RelaxedEnvironmentVariableValidation=false,NodeInclusionPolicyInPodTopologySpread=false,PodDeletionCost=false,RelaxedDNSSearchValidation=true
- 1.33 PodLifecycleSleepAction=false,ContainerStopSignals=true,InPlacePodVerticalScaling=false,ProcMountType=false,SELinuxMount=true,RelaxedDNSSearchValidation=false,PodLevelResources=true
- 1.34 MatchLabelKeysInPodTopologySpreadSelectorMerge=false,VolumeAttributesClass=false,DynamicResourceAllocation=false,EnvFiles=true,PodCertificateRequest=true,SupplementalGroupsPolicy=false
- 1.35 ImageVolume=false,RestartAllContainersOnContainerExits=true,EnvFiles=false,UserNamespacesHostNetworkSupport=true,PodCertificateRequest=true,HostnameOverride=false
- 1.36 InPlacePodVerticalScalingInitContainers=false,RestartAllContainersOnContainerExits=false,TaintTolerationComparisonOperators=true,StrictIPCIDRValidation=false,SELinuxMount=true
- 1.37 EvictionRequestAPI=true,H2CContainerProbe=true,EmptyDirVolumeMode=true,SELinuxMount=false,PodCertificateRequest=false,DeclarativeValidationBeta=false
bases:
- name: pods
  object:
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "app:1"}]
  create:
    long image name: {spec.template.spec.containers.0.image: <z*247>}
    image of the longest whole name: {spec.template.spec.containers.0.image: <z*237>}
    hostUsers: {spec.template.spec.hostUsers: false}
    hostUsers and hostNetwork: {spec.template.spec.hostUsers: false, spec.template.spec.hostNetwork: true}
    hostUsers and a device: {spec.template.spec.hostUsers: false, spec.template.spec.volumes: [{name: v, persistentVolumeClaim: {claimName: c}}], spec.template.spec.containers.0.volumeDevices: [{name: v, devicePath: /dev/a}]}
    procMount: {spec.template.spec.hostUsers: false, spec.template.spec.containers.0.securityContext: {procMount: Unmasked}}
    procMount without hostUsers: {spec.template.spec.containers.0.securityContext: {procMount: Unmasked}}
    hostPID and shared processes: {spec.template.spec.hostPID: true, spec.template.spec.shareProcessNamespace: true}
    hostnameOverride: {spec.template.spec.hostnameOverride: Bad_}
    supplementalGroupsPolicy: {spec.template.spec.securityContext: {supplementalGroupsPolicy: bad}}
    seLinuxChangePolicy: {spec.template.spec.securityContext: {seLinuxChangePolicy: MountOption}}
    deletion cost: {spec.template.metadata.annotations: {controller.kubernetes.io/pod-deletion-cost: "+1"}}
    relaxed variable: {spec.template.spec.containers.0.env: [{name: "1 a"}]}
    relaxed prefix: {spec.template.spec.containers.0.envFrom: [{prefix: "1 a", secretRef: {name: s}}]}
    variable of two dots: {spec.template.spec.containers.0.env: [{name: ".."}]}
    search with an underscore: {spec.template.spec.dnsConfig: {searches: [_a.example.com]}}
    search of a dot: {spec.template.spec.dnsConfig: {searches: ["."]}}
    name server with a leading zero: {spec.template.spec.dnsConfig: {nameservers: [010.0.0.1]}}
    sleep of zero: {spec.template.spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 0}}}}
    sleep beside a command: {spec.template.spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 1}, exec: {command: [a]}}}}
    sleep beside a stop signal: {spec.template.spec.os: {name: linux}, spec.template.spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 1}}, stopSignal: SIGHUP}}
    empty hook: {spec.template.spec.containers.0.lifecycle: {preStop: {}}}
    empty lifecycle of an init container: {spec.template.spec.initContainers: [{name: i, image: i, lifecycle: {}}]}
    sidecar with a probe: {spec.template.spec.initContainers: [{name: i, image: i, restartPolicy: Always, startupProbe: {exec: {command: [a]}}}]}
    init container that never restarts: {spec.template.spec.initContainers: [{name: i, image: i, restartPolicy: Never}]}
    container that never restarts: {spec.template.spec.containers.0.restartPolicy: Never}
    restart of all: {spec.template.spec.containers.0.restartPolicy: Never, spec.template.spec.containers.0.restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [1]}}]}
    sidecar with rules: {spec.template.spec.initContainers: [{name: i, image: i, restartPolicy: Always, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]}]}
    sidecar with a bad rule: {spec.template.spec.initContainers: [{name: i, image: i, restartPolicy: Always, restartPolicyRules: [{action: bad}]}]}
    init rules without a policy: {spec.template.spec.initContainers: [{name: i, image: i, restartPolicyRules: [{}]}]}
    many rules: {spec.template.spec.containers.0.restartPolicy: Never, spec.template.spec.containers.0.restartPolicyRules: {$times: 21, $of: {action: Restart, exitCodes: {operator: In}}}}
    resize of a sidecar: {spec.template.spec.initContainers: [{name: i, image: i, restartPolicy: Always, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}
    resize of an init container: {spec.template.spec.initContainers: [{name: i, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]}
    restart of an init container for a resize: {spec.template.spec.initContainers: [{name: i, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}
    resize policy beside resources: {spec.template.spec.containers.0.resources: {requests: {cpu: 1, memory: 1Gi}}, spec.template.spec.containers.0.resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}
    resize policy without a restart policy: {spec.template.spec.containers.0.resizePolicy: [{resourceName: cpu}]}
    pod limit without its request: {spec.template.spec.resources: {limits: {cpu: 2}}, spec.template.spec.containers.0.resources: {requests: {cpu: 1, ephemeral-storage: 1Gi}}}
    pod huge pages: {spec.template.spec.resources: {limits: {cpu: 1, hugepages-2Mi: 2Mi}}}
    pod huge pages below the containers: {spec.template.spec.resources: {limits: {memory: 1Gi, hugepages-2Mi: 2Mi}}, spec.template.spec.initContainers: [{name: i, image: i, resources: {limits: {memory: 1Gi, hugepages-2Mi: 4Mi}}}]}
    pod resources on Windows: {spec.template.spec.os: {name: windows}, spec.template.spec.resources: {limits: {cpu: 1}}}
    empty pod resources: {spec.template.spec.resources: {}}
    resource claim: {spec.template.spec.resourceClaims: [{name: g, resourceClaimName: g}], spec.template.spec.containers.0.resources: {claims: [{name: g, request: r}]}}
    use of a missing resource claim: {spec.template.spec.containers.0.resources: {claims: [{name: g}]}}
    fraction of a device class: {spec.template.spec.containers.0.resources: {limits: {deviceclass.resource.kubernetes.io/gpu: 500m}}}
    node affinity value: {spec.template.spec.affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: k, operator: In, values: [a b]}]}]}}}}
    preferred node affinity value: {spec.template.spec.affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: k, operator: In, values: [a b]}]}}]}}}
    affinity keys: {spec.template.spec.affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, matchLabelKeys: [k]}]}}}
    spread key in the selector: {spec.template.spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {k: v}}, matchLabelKeys: [k]}]}
    spread key twice in the selector: {spec.template.spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {k: v}, matchExpressions: [{key: k, operator: Exists}]}, matchLabelKeys: [k]}]}
    bad spread key without a selector: {spec.template.spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a b]}]}
    spread policies: {spec.template.spec.topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, nodeAffinityPolicy: bad, nodeTaintsPolicy: bad}]}
    comparing toleration: {spec.template.spec.tolerations: [{key: k, operator: Gt, value: "-0"}]}
    comparing toleration in the annotation: {spec.template.metadata.annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"key":"k","operator":"Lt","value":"1"}]'}}
    obsolete node labels: {spec.template.spec.nodeSelector: {app.kubernetes.io/created-by: a, scheduler.alpha.kubernetes.io/preferAvoidPods: a, node-role.kubernetes.io/master: a, beta.kubernetes.io/os: a}}
    one port twice: {spec.template.spec.containers.0.ports: [{containerPort: 80}, {containerPort: 80}, {containerPort: 80}]}
    one port in two containers: {spec.template.spec.containers.0.ports: [{containerPort: 80, name: a}], spec.template.spec.containers.1: {name: b, image: b, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, name: a}]}}
    host IP without a port: {spec.template.spec.containers.0.ports: [{containerPort: 80, hostIP: 192.0.2.1}]}
    recursiveReadOnly: {spec.template.spec.volumes: [{name: v}], spec.template.spec.containers.0.volumeMounts: [{name: v, mountPath: /v, recursiveReadOnly: Enabled}]}
    part of an image: {spec.template.spec.volumes: [{name: v, image: {reference: i}}], spec.template.spec.containers.0.volumeMounts: [{name: v, mountPath: /v, subPath: a}, {name: v, mountPath: /w, subPathExpr: a}]}
    image without a reference: {spec.template.spec.volumes: [{name: v, image: {}}]}
    fault behind an image: {spec.template.spec.volumes: [{name: v, image: {reference: i}}, {name: w, hostPath: {}}], spec.template.spec.containers.0.volumeMounts: [{name: v, mountPath: /v}, {name: w}]}
    newer field behind an image: {spec.template.spec.volumes: [{name: v, image: {reference: i}}, {name: w, projected: {sources: [{podCertificate: {signerName: example.com/s, keyType: ED25519, keyPath: k, userAnnotations: {example.com/k: v}}}]}}]}
    image as a device: {spec.template.spec.volumes: [{name: v, image: {reference: i}}], spec.template.spec.containers.0.volumeDevices: [{name: v, devicePath: /dev/a}]}
    CSI without a driver: {spec.template.spec.volumes: [{name: v, csi: {}}]}
    CSI with a long driver: {spec.template.spec.volumes: [{name: v, csi: {driver: <A*64>}}]}
    attributes class: {spec.template.spec.volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeAttributesClassName: Bad_}}}}]}
    overlapping files: {spec.template.spec.volumes: [{name: v, secret: {secretName: s, items: [{key: a, path: a}, {key: b, path: a/b}]}}]}
    trust bundle: {spec.template.spec.volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {name: b, path: a, user: -1}}]}}]}
    certificate for two days: {spec.template.spec.volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: kubernetes.io/s, keyType: ED25519, keyPath: k, maxExpirationSeconds: 172800}}]}}]}
    certificate of k8s.io for two days: {spec.template.spec.volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: a.k8s.io/s, keyType: ED25519, keyPath: k, maxExpirationSeconds: 172800}}]}}]}
    certificate for 91 days: {spec.template.spec.volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: example.com/s, keyType: ED25519, keyPath: k, maxExpirationSeconds: 7862400}}]}}]}
    certificate with an empty key: {spec.template.spec.volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: example.com/s, keyType: ED25519, keyPath: k, userAnnotations: {"": v}}}]}}]}
    certificate with large annotations: {spec.template.spec.volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: example.com/s, keyType: ED25519, keyPath: k, userAnnotations: {example.com/k: <a*262144>}}}]}}]}
    variable from a file: {spec.template.spec.volumes: [{name: v}], spec.template.spec.containers.0.env: [{name: A, valueFrom: {fileKeyRef: {volumeName: v, path: a, key: "1 a"}}}]}
    emptyDir mode: {spec.template.spec.volumes: [{name: v, emptyDir: {mode: 1024}}]}
    bad bind option twice: {spec.template.spec.volumes: [{name: v}], spec.template.spec.containers.0.volumeMounts: [{name: v, mountPath: /v, bindMountOptions: [ro, ro]}]}
    HTTP2 over TLS: {spec.template.spec.containers.0.livenessProbe: {httpGet: {port: 80, scheme: HTTPS, protocol: HTTP2}}}
    gRPC mode: {spec.template.spec.containers.0.livenessProbe: {grpc: {port: 80, mode: bad}}}
    responder in a group: {spec.template.spec.evictionResponders: [{name: example.com/a, priority: 1000}], spec.template.spec.schedulingGroup: {podGroupName: g}}
    responder of k8s.io: {spec.template.spec.evictionResponders: [{name: k8s.io/a, priority: 1}, {name: kubernetes.io/a, priority: 1}, {name: a.k8s.io/a, priority: 1}]}
    eleven bad responders: {spec.template.spec.evictionResponders: {$times: 11, $of: {name: a}}}
- name: broken set
  planted: true
  object:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app}]
  update:
    another fault: {spec.template.spec.containers.0.ports: [{}]}
    AppArmor annotation beside another profile: {spec.template.spec.securityContext: {appArmorProfile: {type: RuntimeDefault}}, spec.template.metadata.annotations: {container.apparmor.security.beta.kubernetes.io/app: unconfined}}
