clusters: [
  "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.37 AllAlpha=true,AllBeta=true",
  "1.31 AllAlpha=true,AllBeta=true", "1.31 AllBeta=false", "1.33 AllAlpha=true,AllBeta=true",
]
anchors:
- &claim {kind: PersistentVolumeClaim, name: origin}
- &snapshot {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
- &custom {apiGroup: example.com, kind: Backup, name: nightly}
- &foreign {apiGroup: example.com, kind: Backup, name: nightly, namespace: other}
bases:
- name: plain
  object:
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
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
    no spec: {spec: null}
    with status: {status: {phase: Bound, capacity: {storage: 1Gi}}}
    once a pod: {spec.accessModes: [ReadWriteOncePod]}
    once a pod and more: {spec.accessModes: [ReadWriteOncePod, ReadOnlyMany]}
    once a pod and unknown: {spec.accessModes: [ReadWriteOncePod, Often]}
    size zero: {spec.resources.requests.storage: "0"}
    negative size: {spec.resources.requests.storage: -1Gi}
    fractional size: {spec.resources.requests.storage: 1.1Gi}
    tiny size: {spec.resources.requests.storage: 1n}
    fractional limit: {spec.resources.limits.storage: 100m}
    other resource: {spec.resources.requests.cpu: "-1"}
    empty class: {spec.storageClassName: ""}
    class by annotation: {metadata.annotations.(volume.beta.kubernetes.io/storage-class): A_}
    class twice: {metadata.annotations.(volume.beta.kubernetes.io/storage-class): slow, spec.storageClassName: fast}
    bad selector value: {spec.selector.matchExpressions: [{key: app, operator: NotIn, values: [a b]}]}
    empty attributes class: {spec.volumeAttributesClassName: ""}
    source claim: {spec.dataSource: *claim}
    source claim with empty group: {spec.dataSource: {apiGroup: "", kind: PersistentVolumeClaim, name: origin}}
    source snapshot: {spec.dataSource: *snapshot}
    source custom: {spec.dataSource: *custom}
    source without name: {spec.dataSource: {kind: PersistentVolumeClaim}}
    source of core kind: {spec.dataSource: {kind: Secret, name: a}}
    reference claim: {spec.dataSourceRef: *claim}
    reference custom: {spec.dataSourceRef: *custom}
    reference of core kind: {spec.dataSourceRef: {kind: Secret, name: a}}
    reference empty: {spec.dataSourceRef: {}}
    reference with bad group: {spec.dataSourceRef: {apiGroup: A_, kind: Backup, name: a}}
    reference foreign: {spec.dataSourceRef: *foreign}
    reference with empty namespace: {spec.dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: ""}}
    reference with bad namespace: {spec.dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: A_}}
    source and reference alike: {spec.dataSource: *custom, spec.dataSourceRef: *custom}
    source and reference differ: {spec.dataSource: *claim, spec.dataSourceRef: *snapshot}
    source and foreign reference: {spec.dataSource: *snapshot, spec.dataSourceRef: *foreign}
    groups nil and empty: {spec.dataSource: {apiGroup: "", kind: PersistentVolumeClaim, name: origin}, spec.dataSourceRef: *claim}
  update:
    nothing: {}
    label: {metadata.labels.tier: front}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad generateName: {metadata.generateName: A_}
    grow: {spec.resources.requests.storage: 3Gi}
    shrink: {spec.resources.requests.storage: 1Gi}
    same size spelt otherwise: {spec.resources.requests.storage: 2048Mi}
    old fractional size: {old.spec.resources.requests.storage: 1.1Gi}
    bind: {spec.volumeName: pv-1}
    set class: {spec.storageClassName: fast}
    set empty class: {spec.storageClassName: ""}
    class after empty class: {old.spec.storageClassName: "", spec.storageClassName: fast}
    set annotation: {metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast}
    set empty annotation: {metadata.annotations.(volume.beta.kubernetes.io/storage-class): ""}
    set annotation and class: {metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast, spec.storageClassName: fast}
    set annotation and other class: {metadata.annotations.(volume.beta.kubernetes.io/storage-class): slow, spec.storageClassName: fast}
    keep annotation: {old.metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast}
    change annotation: {old.metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast, metadata.annotations.(volume.beta.kubernetes.io/storage-class): slow}
    remove annotation: {old.metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast, metadata.annotations.(volume.beta.kubernetes.io/storage-class): null}
    annotation to class: {old.metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast, metadata.annotations.(volume.beta.kubernetes.io/storage-class): null, spec.storageClassName: fast}
    annotation to other class: {old.metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast, metadata.annotations.(volume.beta.kubernetes.io/storage-class): null, spec.storageClassName: slow}
    annotation and class: {old.metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast, spec.storageClassName: fast}
    other annotation and class: {old.metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast, metadata.annotations.(volume.beta.kubernetes.io/storage-class): slow, spec.storageClassName: fast}
    remove annotation beside class: {old.metadata.annotations.(volume.beta.kubernetes.io/storage-class): fast, old.spec.storageClassName: fast, metadata.annotations.(volume.beta.kubernetes.io/storage-class): null}
    set attributes class: {spec.volumeAttributesClassName: gold}
    add source: {spec.dataSource: *claim}
    add custom source: {spec.dataSource: *custom}
    add foreign reference: {spec.dataSourceRef: *foreign}
    keep source: {old.spec.dataSource: *claim}
    keep reference: {old.spec.dataSourceRef: *custom}
    reference to source: {old.spec.dataSourceRef: *custom, spec.dataSourceRef: null, spec.dataSource: *custom}
    remove source: {old.spec.dataSource: *claim, spec.dataSource: null}
    to foreign reference: {old.spec.dataSourceRef: *custom, spec.dataSourceRef: *foreign}
- name: bound
  like: plain
  set:
    spec.volumeName: pv-1
    spec.storageClassName: fast
    spec.volumeMode: Block
    spec.volumeAttributesClassName: gold
    spec.selector: {matchLabels: {disk: ssd}}
    spec.resources.limits: {storage: 9Gi}
    status:
      phase: Bound
      accessModes: [ReadWriteOnce]
      capacity: {storage: 1Gi}
      allocatedResources: {storage: 2Gi}
      allocatedResourceStatuses: {storage: ControllerResizeInProgress}
      currentVolumeAttributesClassName: gold
      modifyVolumeStatus: {status: Pending, targetVolumeAttributesClassName: gold}
      conditions: [{type: Available, status: "True", reason: Fine, message: fine, lastTransitionTime: "2025-01-01T00:00:00Z"}]
  vary: {create: [spec], update: [spec], update-status: [status]}
  update:
    grow: {spec.resources.requests.storage: 3Gi}
    shrink above capacity: {spec.resources.requests.storage: 1536Mi}
    shrink to capacity: {spec.resources.requests.storage: 1Gi}
    shrink before allocation: {old.status.allocatedResources: null, old.status.allocatedResourceStatuses: null, spec.resources.requests.storage: 1536Mi}
    other attributes class: {spec.volumeAttributesClassName: silver}
    empty attributes class: {spec.volumeAttributesClassName: ""}
    cancel attributes class: {old.status.currentVolumeAttributesClassName: null, spec.volumeAttributesClassName: null}
    cancel attributes class by empty: {old.status.currentVolumeAttributesClassName: null, spec.volumeAttributesClassName: ""}
    remove empty attributes class: {old.spec.volumeAttributesClassName: "", spec.volumeAttributesClassName: null}
    first attributes class: {old.spec.volumeAttributesClassName: null, spec.volumeAttributesClassName: gold}
    first attributes class empty: {old.spec.volumeAttributesClassName: null, spec.volumeAttributesClassName: ""}
    grow when lost: {old.status.phase: Lost, spec.resources.requests.storage: 3Gi}
  update-status:
    label: {metadata.labels.tier: front}
    bad label: {metadata.labels.a b: c}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    owner: {metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: u}]}
    bad generateName: {metadata.generateName: A_}
    no status: {status: null}
    class annotation: {metadata.annotations.(volume.beta.kubernetes.io/storage-class): slow}
    negative capacity: {status.capacity: {storage: "-1", a b: "-1"}}
    fractional capacity: {status.capacity.storage: 1n}
    negative allocation: {status.allocatedResources.storage: "-1"}
    allocation of custom: {status.allocatedResources.(example.com/iops): 100m}
    allocation of cpu: {status.allocatedResources.cpu: "-1"}
    allocation reserved: {status.allocatedResources.(a.kubernetes.io/iops): "1"}
    allocation misspelt: {status.allocatedResources.a b: "1"}
    state of cpu: {status.allocatedResourceStatuses.cpu: NodeResizePending}
    state misspelt: {status.allocatedResourceStatuses.a b: Odd}
    state infeasible: {status.allocatedResourceStatuses.storage: NodeResizeInfeasible}
    state failed: {status.allocatedResourceStatuses.storage: NodeResizeFailed}
    health: {status.healthStatus: {healthConditions: [{status: Degraded, reason: Slow, message: slow}], lastTransitionTime: "2025-01-01T00:00:00Z"}}
    health empty: {status.healthStatus: {}}
    health of nothing: {status.healthStatus.healthConditions: [{}]}
    health unknown: {status.healthStatus.healthConditions: [{status: Odd, reason: a b}]}
    health long: {status.healthStatus.healthConditions: [{status: DataLoss, reason: <a*257>, message: <a*1025>}]}
    health repeated: {status.healthStatus.healthConditions: [{status: DataLoss, reason: A}, {status: DataLoss, reason: A}, {status: DataLoss, reason: B}]}
    health many: {status.healthStatus.healthConditions: {$times: 17, $of: {status: Odd, reason: R$i}}}
- name: planted
  like: plain
  planted: true
  update:
    bad name: {old.metadata.name: Data}
    bad selector value: {old.spec.selector.matchExpressions: [{key: app, operator: NotIn, values: [a b]}]}
    bad group: {old.spec.dataSourceRef: {apiGroup: A_, kind: Backup, name: a}}
    source alone: {old.spec.dataSource: *custom}
    foreign reference: {old.spec.dataSourceRef: *foreign}
    attributes class: {old.status.phase: Bound, old.spec.volumeAttributesClassName: gold, spec.volumeAttributesClassName: silver}
    allocation: {old.status: {phase: Bound, allocatedResources: {storage: 2Gi}}, spec.resources.requests.storage: 1Gi}
  update-status:
    no access mode: {old.spec.accessModes: null}
    allocation: {old.status.allocatedResources: {storage: 2Gi}, status.allocatedResources: {cpu: "1"}, status.allocatedResourceStatuses: {storage: Odd}}
    attributes class: {old.spec.volumeAttributesClassName: gold, status.currentVolumeAttributesClassName: gold}
