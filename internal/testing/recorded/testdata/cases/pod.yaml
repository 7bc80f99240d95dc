# What a bare Pod has beyond a template: its own defaults, what a create sets, and updates.
clusters: ["1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.31 AllBeta=false", "1.34 AllAlpha=true,AllBeta=true", "1.37 AllAlpha=true,AllBeta=true", "1.37 AllBeta=false"]
anchors:
- &small {cpu: 100m, memory: 64Mi}
- &large {cpu: "1", memory: 1Gi}
- &term {topologyKey: zone, labelSelector: {matchLabels: {k: v}}, matchLabelKeys: [app, absent], mismatchLabelKeys: [tier]}
- &spread {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app, absent]}
- &zone {key: zone, operator: In, values: [a]}
- &node {key: metadata.name, operator: In, values: [a]}
bases:
- name: plain
  object:
    apiVersion: v1
    kind: Pod
    metadata: {name: web, labels: {app: web, tier: front}}
    spec:
      containers: [{name: app, image: "app:1"}]
  vary: {create: [metadata.name, spec]}
  create:
    generated name: {metadata.name: null, metadata.generateName: web-}
    name with dots: {metadata.name: a.b}
    generation given: {metadata.generation: 7}
    status given: {status: {phase: Running, qosClass: Guaranteed, podIP: bad}}
    no service links: {spec.enableServiceLinks: false}
    negative grace: {spec.terminationGracePeriodSeconds: -5}
    deprecated account: {spec.serviceAccount: a}
    deadline: {spec.activeDeadlineSeconds: 5, spec.restartPolicy: Never}
    limits alone: {spec.containers.0.resources.limits: *large}
    limits alone in init: {spec.initContainers: [{name: setup, image: a, resources: {limits: *large}}]}
    requests alone: {spec.containers.0.resources.requests: *small}
    requests below limits: {spec.containers.0.resources: {requests: *small, limits: *large}}
    zero amounts: {spec.containers.0.resources.limits: {cpu: "0", memory: "0"}}
    zero request under a limit: {spec.containers.0.resources: {requests: {cpu: "0"}, limits: *large}}
    one of two limited: {spec.containers.0.resources.limits: *large, spec.containers.1: {name: b, image: b}}
    sums agree: {spec.containers.0.resources.limits: *large, spec.containers.1: {name: b, image: b, resources: {limits: *small}}}
    other resources: {spec.containers.0.resources.limits: {ephemeral-storage: 1Gi, example.com/gpu: "1"}}
    fraction of a milli: {spec.containers.0.resources.limits: {cpu: "0.0001", memory: 1500m}}
    pod limits: {spec.resources.limits: *large}
    pod requests: {spec.resources.requests: *small}
    pod resources empty: {spec.resources: {}, spec.containers.0.resources.limits: *large}
    pod limits over requests: {spec.resources.limits: *large, spec.containers.0.resources.requests: {cpu: 100m}}
    pod requests over limits: {spec.resources.requests: *large, spec.containers.0.resources.limits: *small}
    pod requests under limits: {spec.resources.requests: *small, spec.containers.0.resources: {requests: *small, limits: *large}}
    pod limits too low: {spec.resources.limits: *small, spec.containers.0.resources.requests: *large}
    pod huge pages: {spec.resources.limits: *large, spec.containers.0.resources.limits: {cpu: 100m, hugepages-2Mi: 4Mi}}
    pod huge pages under requests: {spec.resources.requests: *large, spec.containers.0.resources.limits: {cpu: 100m, hugepages-2Mi: 4Mi}}
    pod limits with a sidecar:
      spec.resources.limits: *large
      spec.containers.0.resources.requests: *small
      spec.initContainers: [{name: side, image: a, restartPolicy: Always, resources: {requests: *small}}, {name: setup, image: a, resources: {requests: {cpu: 500m}}}]
    host network: {spec.hostNetwork: true, spec.containers.0.ports: [{containerPort: 80}], spec.initContainers: [{name: setup, image: a, ports: [{containerPort: 81}]}]}
    host network, other port: {spec.hostNetwork: true, spec.containers.0.ports: [{containerPort: 80, hostPort: 81}]}
    host network, port twice: {spec.hostNetwork: true, spec.containers.0.ports: [{containerPort: 80}], spec.containers.1: {name: b, image: b, ports: [{containerPort: 80}]}}
    image with space: {spec.containers.0.image: "app:1 "}
    ephemeral container: {spec.ephemeralContainers: [{name: debug, image: a}]}
    gate and node: {spec.schedulingGates: [{name: a}], spec.nodeName: a}
    mirror without node: {metadata.annotations.(kubernetes.io/config.mirror): a}
    mirror: {metadata.annotations.(kubernetes.io/config.mirror): a, spec.nodeName: a}
    mirror with references:
      metadata.annotations.(kubernetes.io/config.mirror): a
      spec.nodeName: a
      spec.serviceAccountName: a
      spec.volumes: [{name: a, secret: {secretName: a}}]
    mirror with claims: {metadata.annotations.(kubernetes.io/config.mirror): a, spec.nodeName: a, spec.resourceClaims: [{name: a, resourceClaimName: a}]}
    token without account: {spec.volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}]}
    affinity keys:
      spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [*term]
      spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: *term}]
    affinity key in the selector: {spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [app]}]}
    affinity keys without selector: {spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, matchLabelKeys: [app]}]}
    spread keys: {spec.topologySpreadConstraints: [*spread]}
    spread key in the selector: {spec.topologySpreadConstraints: [*spread], spec.topologySpreadConstraints.0.labelSelector.matchLabels.app: web}
    apparmor default: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): runtime/default}
    apparmor unconfined: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): unconfined}
    apparmor local: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): localhost/a}
    apparmor local without name: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): localhost/}
    apparmor empty: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): ""}
    apparmor on windows: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): unconfined, spec.os.name: windows}
    apparmor as the pod: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): unconfined, spec.securityContext.appArmorProfile.type: Unconfined}
    apparmor unlike the pod: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): unconfined, spec.securityContext.appArmorProfile.type: RuntimeDefault}
    apparmor field: {spec.containers.0.securityContext.appArmorProfile: {type: Localhost, localhostProfile: a}}
    apparmor field of the pod: {spec.securityContext.appArmorProfile.type: RuntimeDefault}
    seccomp annotation: {metadata.annotations.(seccomp.security.alpha.kubernetes.io/pod): runtime/default}
    deprecated node label: {spec.nodeSelector.(beta.kubernetes.io/os): linux}
    resize policy: {spec.containers.0.resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}], spec.restartPolicy: Never}
  update:
    label: {metadata.labels.a: b}
    deadline added: {spec.activeDeadlineSeconds: 5}
    deadline lowered: {old.spec.activeDeadlineSeconds: 5, spec.activeDeadlineSeconds: 4}
    deadline zero: {old.spec.activeDeadlineSeconds: 5, spec.activeDeadlineSeconds: 0}
    deadline negative: {spec.activeDeadlineSeconds: -1, spec.hostname: a}
    deadline raised, and more: {old.spec.activeDeadlineSeconds: 5, spec.activeDeadlineSeconds: 6, spec.hostname: a}
    toleration added: {spec.tolerations: [{key: a, operator: Exists}]}
    bad toleration added: {spec.tolerations: [{key: a, operator: Exists, value: b}]}
    image with space: {spec.containers.0.image: " app:2"}
    container added: {spec.containers.1: {name: b, image: b}}
    init container added: {spec.initContainers: [{name: b, image: b}]}
    ephemeral container added: {spec.ephemeralContainers: [{name: debug, image: a}]}
    node set: {spec.nodeName: a}
    gate added: {spec.schedulingGates: [{name: a}]}
    node selector added: {spec.nodeSelector.a: b}
    negative grace: {old.spec.terminationGracePeriodSeconds: -5, spec.terminationGracePeriodSeconds: 1}
    mirror added: {old.spec.nodeName: a, metadata.annotations.(kubernetes.io/config.mirror): a}
    mirror changed: {old.spec.nodeName: a, old.metadata.annotations.(kubernetes.io/config.mirror): a, metadata.annotations.(kubernetes.io/config.mirror): b}
    mirror removed: {old.spec.nodeName: a, old.metadata.annotations.(kubernetes.io/config.mirror): a, metadata.annotations: null}
    apparmor added: {metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): unconfined}
    apparmor removed: {old.metadata.annotations.(container.apparmor.security.beta.kubernetes.io/app): unconfined, metadata.annotations: null}
    apparmor field resent: {old.spec.securityContext.appArmorProfile.type: RuntimeDefault}
    keys resent: {old.spec.topologySpreadConstraints: [*spread]}
    pod limits resent: {old.spec.resources.limits: *large}
    pod limits changed: {old.spec.resources.limits: *large, spec.resources.limits.cpu: "2"}
    wrong class kept: {old.status: {qosClass: Guaranteed}, metadata.labels.a: b}
    wrong class, new image: {old.status: {qosClass: Guaranteed}, spec.containers.0.image: "app:2"}
    warned of: {old.spec.nodeSelector.(beta.kubernetes.io/os): linux, spec.containers.0.image: "app:2"}
    deleted: {old.metadata.deletionTimestamp: "2021-01-01T00:00:00Z", old.metadata.finalizers: [example.com/a], spec.containers.0.image: "app:2"}
- name: rich
  like: plain
  set:
    spec:
      activeDeadlineSeconds: 60
      serviceAccountName: web
      tolerations: [{key: a, operator: Equal, value: b, effect: NoExecute, tolerationSeconds: 5}]
      initContainers: [{name: setup, image: "setup:1"}]
      containers: [{name: app, image: "app:1", env: [{name: A, value: b}], resources: {limits: {cpu: "1"}}}]
  vary: {update: [spec]}
- name: gated
  like: plain
  set:
    spec.schedulingGates: [{name: a}, {name: b}]
    spec.nodeSelector: {disk: ssd}
    spec.affinity.nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [*zone], matchFields: [*node]}]}
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [*zone]}}]
  vary: {update: [spec.schedulingGates, spec.nodeSelector, spec.affinity]}
  update:
    node selector added: {spec.nodeSelector.a: b}
    affinity added: {old.spec.affinity: null, spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: [{matchExpressions: [*zone]}]}
    empty affinity added: {old.spec.affinity: null, spec.affinity: {}}
    pod affinity added: {spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}
