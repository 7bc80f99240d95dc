bases:
- name: plain
  object:
    apiVersion: apps/v1
    kind: DaemonSet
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
    on delete: {spec.updateStrategy.type: OnDelete}
    on delete with settings: {spec.updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: -1}}}
    on delete with empty settings: {spec.updateStrategy: {type: OnDelete, rollingUpdate: {}}}
    surge alone: {spec.updateStrategy.rollingUpdate.maxSurge: 1}
    surge: {spec.updateStrategy.rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}}
    more than all surge: {spec.updateStrategy.rollingUpdate: {maxSurge: 101%, maxUnavailable: 0%}}
    more than all unavailable: {spec.updateStrategy.rollingUpdate.maxUnavailable: 101%}
    both limits zero: {spec.updateStrategy.rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}
    negative surge: {spec.updateStrategy.rollingUpdate.maxSurge: -1}
    template generation: {metadata.annotations.(deprecated.daemonset.template.generation): "+05"}
    negative template generation: {metadata.annotations.(deprecated.daemonset.template.generation): "-5"}
    empty template generation: {metadata.annotations.(deprecated.daemonset.template.generation): ""}
    unreadable template generation: {metadata.annotations.(deprecated.daemonset.template.generation): first}
    writable disk: {spec.template.spec.volumes: [{name: d, gcePersistentDisk: {pdName: d}}]}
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
    template generation: {metadata.annotations.(deprecated.daemonset.template.generation): "9"}
    unreadable template generation: {metadata.annotations.(deprecated.daemonset.template.generation): first}
    old pod warning and other spec: {old.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}, spec.minReadySeconds: 1}
    image at a later generation: {old.metadata.annotations.(deprecated.daemonset.template.generation): "4", spec.template.spec.containers.0.image: web:2}
- name: full
  like: plain
  set:
    spec.minReadySeconds: 5
    spec.revisionHistoryLimit: 2
    spec.updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
    status:
      observedGeneration: 1
      currentNumberScheduled: 3
      desiredNumberScheduled: 3
      updatedNumberScheduled: 2
      numberMisscheduled: 1
      numberReady: 2
      numberAvailable: 2
      numberUnavailable: 1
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
    template generation: {metadata.annotations.(deprecated.daemonset.template.generation): "9"}
    more ready than all: {status.numberReady: 9}
    fewer collisions: {status.collisionCount: 1}
- name: planted
  like: plain
  planted: true
  set: {metadata.generation: 1}
  update:
    bad name: {old.metadata.name: Web}
    bad selector value: {old.spec.selector.matchExpressions: [{key: app, operator: NotIn, values: [a b]}]}
