bases:
- name: full
  object:
    apiVersion: v1
    kind: Namespace
    metadata: {name: team}
    spec: {finalizers: [example.com/cleanup]}
    status:
      phase: Active
      conditions: [{type: NamespaceContentRemaining, status: "False"}]
  vary: {create: [spec, status.phase], update: [spec, status.phase], update-status: [status]}
  create:
    finalizer without a domain: {spec.finalizers: [cleanup]}
    standard finalizers: {spec.finalizers: [kubernetes, orphan, foregroundDeletion]}
    the name's label is overwritten: {metadata.labels.(kubernetes.io/metadata.name): "not valid!"}
    the label of a generated name: {metadata: {generateName: team-, labels: {kubernetes.io/metadata.name: other}}}
  update:
    the name's label is overwritten: {metadata.labels.(kubernetes.io/metadata.name): other}
  update-status:
    terminating too early: {status.phase: Terminating}
    terminating: {old.metadata.deletionTimestamp: "2020-01-02T03:04:05Z", status.phase: Terminating}
    active too late: {old.metadata.deletionTimestamp: "2020-01-02T03:04:05Z"}
    active too late, without the time: {old.metadata.deletionTimestamp: "2020-01-02T03:04:05Z", metadata.deletionTimestamp: null}
    the spec is ignored: {spec.finalizers: [cleanup]}
