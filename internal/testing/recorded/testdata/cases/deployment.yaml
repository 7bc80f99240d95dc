bases:
- name: plain
  object:
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: "web:1"}]}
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
    empty selector: {spec.selector: {}}
    no selector: {spec.selector: null}
    no template: {spec.template: null}
    no spec: {spec: null}
    other labels: {spec.template.metadata.labels.app: other}
    bad selector and pod: {spec.selector.matchLabels.a b: c, spec.template.spec.containers: []}
    selector by expression: {spec.selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}
    selector that excludes: {spec.selector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}}
    selector with bad value: {spec.selector.matchExpressions: [{key: app, operator: NotIn, values: [a b]}]}
    selector with bad operator: {spec.selector.matchExpressions: [{key: app, operator: Gt, values: ["1"]}]}
    never restarts: {spec.template.spec.restartPolicy: Never}
    unknown restart policy: {spec.template.spec.restartPolicy: Often}
    deadline: {spec.template.spec.activeDeadlineSeconds: 5}
    no image: {spec.template.spec.containers.0.image: null}
    bad template label: {spec.template.metadata.labels.a b: c}
    bad template annotation: {spec.template.metadata.annotations.a b: c}
    ephemeral container: {spec.template.spec.ephemeralContainers: [{name: debug, image: busybox}]}
    pod warning: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
    host network: {spec.template.spec.hostNetwork: true, spec.template.spec.containers.0.ports: [{containerPort: 80}]}
    gated pod field: {spec.template.spec.hostnameOverride: other}
    newer pod field: {spec.template.spec.volumes: [{name: tmp, emptyDir: {mode: 448}}]}
    bad host name: {spec.template.spec.hostname: A_}
    recreate: {spec.strategy.type: Recreate}
    recreate with settings: {spec.strategy: {type: Recreate, rollingUpdate: {}}}
    unknown strategy with settings: {spec.strategy: {type: Canary, rollingUpdate: {maxSurge: -1}}}
    both limits zero: {spec.strategy.rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}
    zero and text: {spec.strategy.rollingUpdate: {maxSurge: 0, maxUnavailable: many}}
    zero and quoted number: {spec.strategy.rollingUpdate: {maxSurge: 0, maxUnavailable: "1"}}
    all unavailable: {spec.strategy.rollingUpdate: {maxSurge: 200%, maxUnavailable: 100%}}
    more than all unavailable: {spec.strategy.rollingUpdate.maxUnavailable: 101%}
    huge percentages: {spec.strategy.rollingUpdate: {maxSurge: <9*30>%, maxUnavailable: <9*30>%}}
    signed percentage: {spec.strategy.rollingUpdate: {maxSurge: +5%, maxUnavailable: -5%}}
    ready at the deadline: {spec.minReadySeconds: 600}
    ready before the deadline: {spec.minReadySeconds: 599}
    rollback: {metadata.annotations.(deprecated.deployment.rollback.to): "+03"}
    negative rollback: {metadata.annotations.(deprecated.deployment.rollback.to): "-1"}
    empty rollback: {metadata.annotations.(deprecated.deployment.rollback.to): ""}
    unreadable rollback: {metadata.annotations.(deprecated.deployment.rollback.to): last}
    with status: {status.replicas: -1}
  update:
    nothing: {}
    label: {metadata.labels.tier: front}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad generateName: {metadata.generateName: A_}
    selector and labels: {spec.selector.matchLabels.app: other, spec.template.metadata.labels.app: other}
    no selector: {spec.selector: null}
    image: {spec.template.spec.containers.0.image: web:2}
    no image: {spec.template.spec.containers.0.image: null}
    old pod warning: {old.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
    old pod warning and annotation: {old.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}, metadata.annotations.note: x}
    new pod warning: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
    newer pod field: {spec.template.spec.volumes: [{name: tmp, emptyDir: {mode: 448}}]}
    name with dots: {old.metadata.name: a.b, spec.template.spec.containers.0.image: web:2}
    to recreate: {spec.strategy.type: Recreate}
    rollback: {metadata.annotations.(deprecated.deployment.rollback.to): "3"}
    empty rollback: {metadata.annotations.(deprecated.deployment.rollback.to): ""}
    negative rollback: {metadata.annotations.(deprecated.deployment.rollback.to): "-3"}
- name: full
  like: plain
  set:
    metadata.labels: {app: web}
    spec.replicas: 3
    spec.minReadySeconds: 5
    spec.revisionHistoryLimit: 2
    spec.progressDeadlineSeconds: 60
    spec.paused: true
    spec.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 10%}}
    status:
      observedGeneration: 1
      replicas: 3
      updatedReplicas: 2
      readyReplicas: 2
      availableReplicas: 1
      unavailableReplicas: 2
      collisionCount: 2
      conditions: [{type: Available, status: "True", reason: Fine, message: fine, lastTransitionTime: "2025-01-01T00:00:00Z"}]
  vary: {create: [spec], update: [spec], update-status: [status]}
  except: [spec.template.spec]
  update-status:
    label: {metadata.labels.tier: front}
    bad label: {metadata.labels.a b: c}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    owner: {metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: u}]}
    bad generateName: {metadata.generateName: A_}
    no status: {status: null}
    spec: {spec.replicas: -1}
    rollback: {metadata.annotations.(deprecated.deployment.rollback.to): "3"}
    terminating: {status.terminatingReplicas: 7}
    negative terminating: {status.terminatingReplicas: -1}
    more updated than all: {status.updatedReplicas: 4}
    more ready than all: {status.readyReplicas: 4}
    more available than ready: {status.availableReplicas: 3}
    more unavailable than all: {status.unavailableReplicas: 4}
    fewer collisions: {status.collisionCount: 1}
- name: planted
  like: plain
  planted: true
  set: {metadata.generation: 1}
  update:
    bad name: {old.metadata.name: Web}
    bad selector value: {old.spec.selector.matchExpressions: [{key: app, operator: NotIn, values: [a b]}]}
    bad pod: {old.spec.template.spec.containers.0.name: Web, spec.replicas: 2}
  update-status:
    bad name: {old.metadata.name: Web}
    terminating: {old.status.terminatingReplicas: 1, status.terminatingReplicas: 2}
