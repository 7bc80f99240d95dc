bases:
- name: plain
  object:
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}}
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
    name that is no step of a URL: {metadata.name: a%b}
    dot as generateName: {metadata.generateName: .}
    old marker before a bad one: {spec.selector.matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: Exists}, {key: tier, operator: In}]}
    bad name and spec: {metadata.name: a%b, spec.minAvailable: -1}
    bad label and spec: {metadata.labels.a b: c, spec.minAvailable: -1}
    no spec: {spec: null}
    empty selector: {spec.selector: {}}
    both bounds: {spec.minAvailable: 1, spec.maxUnavailable: 1}
    both bounds wrong: {spec.minAvailable: -1, spec.maxUnavailable: many}
    all available: {spec.minAvailable: 100%}
    more than all available: {spec.minAvailable: 101%}
    none unavailable: {spec.maxUnavailable: 0}
    more than all unavailable: {spec.maxUnavailable: 101%}
    quoted number: {spec.maxUnavailable: "1"}
    bad selector value: {spec.selector.matchExpressions: [{key: app, operator: NotIn, values: [a b]}]}
    old marker of all: {spec.selector: {matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: DoesNotExist}]}}
    old marker of none: {spec.selector: {matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: Exists}]}}
    old marker among others: {spec.selector.matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: Exists}]}
    old marker with values: {spec.selector: {matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: In}]}}
  update:
    nothing: {}
    label: {metadata.labels.tier: front}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad generateName: {metadata.generateName: A_}
    bad label: {metadata.labels.a b: c}
    old marker: {spec.selector.matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: Exists}]}
    old marker before another: {old.spec.selector.matchExpressions: [{key: tier, operator: Exists}], spec.selector.matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: In, values: [a]}, {key: tier, operator: Exists}]}
    old marker before a bad one: {spec.selector.matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: Exists}, {key: tier, operator: In}]}
    dot as generateName: {metadata.generateName: .}
    other bound: {old.spec.minAvailable: 1, spec.minAvailable: null, spec.maxUnavailable: 50%}
    both bounds: {old.spec.minAvailable: 1, spec.maxUnavailable: 50%}
- name: full
  like: plain
  set:
    spec.minAvailable: 50%
    spec.unhealthyPodEvictionPolicy: AlwaysAllow
    spec.selector.matchExpressions: [{key: tier, operator: In, values: [front]}]
    status:
      observedGeneration: 1
      disruptedPods: {web-0: "2025-01-01T00:00:00Z"}
      disruptionsAllowed: 1
      currentHealthy: 3
      desiredHealthy: 2
      expectedPods: 3
      conditions: [{type: DisruptionAllowed, status: "True", observedGeneration: 1, reason: SufficientPods, message: fine, lastTransitionTime: "2025-01-01T00:00:00Z"}]
  vary: {create: [spec], update: [spec], update-status: [status]}
  update-status:
    label: {metadata.labels.tier: front}
    bad label: {metadata.labels.a b: c}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    owner: {metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: u}]}
    bad generateName: {metadata.generateName: A_}
    no status: {status: null}
    repeated condition: {status.conditions.1: {type: DisruptionAllowed, status: "False", reason: Few, lastTransitionTime: "2025-01-01T00:00:00Z"}}
    empty condition: {status.conditions.1: {}}
    long reason: {status.conditions.0.reason: <a*1025>}
    long message: {status.conditions.0.message: <a*32769>}
- name: planted
  like: plain
  planted: true
  set: {metadata.generation: 1}
  update:
    bad selector value: {old.spec.selector.matchExpressions: [{key: app, operator: NotIn, values: [a b]}]}
    bad selector value after bad key: {old.spec.selector.matchExpressions: [{key: a b, operator: Exists}], spec.selector.matchExpressions: [{key: app, operator: In, values: [a b]}]}
    old marker kept: {old.spec.selector.matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: DoesNotExist}], spec.minAvailable: 1}
    old marker changed: {old.spec.selector.matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: DoesNotExist}], spec.selector.matchLabels.tier: a}
    old bad marker kept: {old.spec.selector.matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: In}]}
