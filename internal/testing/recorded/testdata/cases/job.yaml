clusters: [
  "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.37 AllAlpha=true,AllBeta=true",
  "1.31 AllBeta=false", "1.37 AllBeta=false",
]
anchors:
- &generated
  spec.selector.matchLabels.(batch.kubernetes.io/controller-uid): 00000000-0000-4000-8000-000000000001
  spec.template.metadata.labels.(batch.kubernetes.io/controller-uid): 00000000-0000-4000-8000-000000000001
  spec.template.metadata.labels.controller-uid: 00000000-0000-4000-8000-000000000001
  spec.template.metadata.labels.(batch.kubernetes.io/job-name): migrate
  spec.template.metadata.labels.job-name: migrate
bases:
- name: plain
  object:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}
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
    no image: {spec.template.spec.containers.0.image: null}
    bad template label: {spec.template.metadata.labels.a b: c}
    bad template annotation: {spec.template.metadata.annotations.a b: c}
    ephemeral container: {spec.template.spec.ephemeralContainers: [{name: debug, image: busybox}]}
    pod warning: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
    host network: {spec.template.spec.hostNetwork: true, spec.template.spec.containers.0.ports: [{containerPort: 80}]}
    gated pod field: {spec.template.spec.hostnameOverride: other}
    newer pod field: {spec.template.spec.volumes: [{name: tmp, emptyDir: {mode: 448}}]}
    bad host name: {spec.template.spec.hostname: A_}
    no spec: {spec: null}
    always restarts: {spec.template.spec.restartPolicy: Always}
    restarts on failure: {spec.template.spec.restartPolicy: OnFailure}
    unknown restart policy: {spec.template.spec.restartPolicy: Often}
    pod deadline: {spec.template.spec.activeDeadlineSeconds: 5}
    own labels: {metadata.labels.app: a}
    template labels: {spec.template.metadata.labels.app: b}
    empty template labels: {spec.template.metadata.labels: {}}
    generated name and template labels: {metadata.name: null, metadata.generateName: web-, spec.template.metadata.labels.app: b}
    generated name and empty template labels: {metadata.name: null, metadata.generateName: web-, spec.template.metadata.labels: {}}
    both labels: {metadata.labels.app: a, spec.template.metadata.labels.app: b}
    long name and template labels: {metadata.name: <a*64>, spec.template.metadata.labels.app: b}
    own name label: {spec.template.metadata.labels.job-name: migrate}
    other name label: {spec.template.metadata.labels.job-name: other, spec.template.metadata.labels.(batch.kubernetes.io/job-name): other}
    own uid label: {spec.template.metadata.labels.controller-uid: "", spec.template.metadata.labels.(batch.kubernetes.io/controller-uid): u}
    empty selector: {spec.selector: {}}
    selector of own labels: {spec.selector.matchLabels.app: a, spec.template.metadata.labels.app: a}
    selector of the name: {spec.selector.matchLabels.job-name: migrate}
    selector of a uid: {spec.selector.matchLabels.(batch.kubernetes.io/controller-uid): u}
    selector that excludes: {spec.selector.matchExpressions: [{key: app, operator: DoesNotExist}]}
    bad selector: {spec.selector.matchLabels.a b: c}
    manual without selector: {spec.manualSelector: true}
    manual with empty selector: {spec.manualSelector: true, spec.selector: {}}
    parallelism alone: {spec.parallelism: 2}
    completions alone: {spec.completions: 2}
    indexed without completions: {spec.completionMode: Indexed, spec.parallelism: 2}
    limit per index: {spec.backoffLimitPerIndex: 1}
    failed indexes: {spec.maxFailedIndexes: 1}
    success policy: {spec.successPolicy.rules: [{succeededCount: 9}]}
    fail index: {spec.podFailurePolicy.rules: [{action: FailIndex, onExitCodes: {operator: In, values: [1]}}]}
    replacement: {spec.podReplacementPolicy: Failed}
    managed by the cluster: {spec.managedBy: kubernetes.io/job-controller}
    managed by 63: {spec.managedBy: a.io/<a*58>}
    managed by 64: {spec.managedBy: a.io/<a*59>}
    managed by a path: {spec.managedBy: a.io/b/c}
    managed by capitals: {spec.managedBy: A.io/b c}
    many completions: {spec.completions: 100001, spec.parallelism: 10001}
- name: resent
  like: plain
  resend: *generated
  update:
    nothing: {}
    label: {metadata.labels.tier: front}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    bad generateName: {metadata.generateName: A_}
    image: {spec.template.spec.containers.0.image: web:2}
    old pod warning: {old.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
    old pod warning and parallelism: {old.spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}, spec.parallelism: 1, spec.completions: 1, spec.backoffLimit: 1}
    newer pod field: {spec.template.spec.volumes: [{name: tmp, emptyDir: {mode: 448}}]}
    to manual: {spec.manualSelector: true}
    to indexed: {spec.completionMode: Indexed}
    completions and parallelism: {spec.completions: 2, spec.parallelism: 2}
    suspend: {spec.suspend: true}
    node selector: {spec.template.spec.nodeSelector.zone: a}
    template label: {spec.template.metadata.labels.app: a}
    managed: {spec.managedBy: example.com/queue}
    replacement: {spec.podReplacementPolicy: Odd}
    limit per index: {spec.backoffLimitPerIndex: 1, spec.maxFailedIndexes: 1}
    success policy: {spec.successPolicy.rules: [{succeededCount: 1}]}
    fail index: {spec.podFailurePolicy.rules: [{action: FailIndex, onExitCodes: {operator: In, values: [1]}}]}
- name: reapplied
  like: plain
  update:
    nothing: {}
    template labels: {old.spec.template.metadata.labels.app: a}
    selector only: {spec.selector.matchLabels.(batch.kubernetes.io/controller-uid): 00000000-0000-4000-8000-000000000001}
    other uid: {spec.selector.matchLabels.controller-uid: u, spec.template.metadata.labels.controller-uid: u}
- name: manual
  like: plain
  set:
    spec.manualSelector: true
    spec.selector: {matchLabels: {app: migrate}}
    spec.template.metadata.labels: {app: migrate}
  update:
    to generated: {spec.manualSelector: false}
    name with dots: {old.metadata.name: a.b, spec.backoffLimit: 1}
- name: indexed
  like: manual
  set:
    spec.completionMode: Indexed
    spec.completions: 8
    spec.parallelism: 4
    spec.activeDeadlineSeconds: 600
    spec.ttlSecondsAfterFinished: 60
    spec.backoffLimit: 3
    spec.backoffLimitPerIndex: 1
    spec.maxFailedIndexes: 2
    spec.suspend: false
    spec.podReplacementPolicy: Failed
    spec.managedBy: example.com/queue
    spec.successPolicy.rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]
    spec.podFailurePolicy.rules:
    - {action: FailJob, onExitCodes: {containerName: web, operator: In, values: [1, 42]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  vary: {create: [spec], update: [spec]}
  except: [spec.template.spec]
  create:
    name with dots: {metadata.name: a.b}
    name of 61: {metadata.name: <a*61>}
    name of 62: {metadata.name: <a*62>}
    generated name of 62: {metadata.name: null, metadata.generateName: <a*57>}
    restarts on failure: {spec.template.spec.restartPolicy: OnFailure}
    restarts on failure without policy: {spec.template.spec.restartPolicy: OnFailure, spec.podFailurePolicy: null}
    early replacement: {spec.podReplacementPolicy: TerminatingOrFailed}
    more failed than all: {spec.maxFailedIndexes: 9}
    greatest parallelism: {spec.parallelism: 100000}
    greater parallelism: {spec.parallelism: 100001}
    many completions: {spec.completions: 100001, spec.parallelism: 10000, spec.maxFailedIndexes: 10000}
    many of all: {spec.completions: 100001, spec.parallelism: 10001, spec.maxFailedIndexes: 10001}
    nearly many completions: {spec.completions: 100000, spec.parallelism: 10001, spec.maxFailedIndexes: null}
    many completions without bound: {spec.completions: 100001, spec.maxFailedIndexes: null}
    many completions without limit: {spec.completions: 100001, spec.parallelism: 10001, spec.maxFailedIndexes: null, spec.backoffLimitPerIndex: null}
    20 failure rules: {spec.podFailurePolicy.rules: {$times: 20, $of: {action: Count, onPodConditions: [{type: A}]}}}
    21 failure rules: {spec.podFailurePolicy.rules: {$times: 21, $of: {action: Count, onPodConditions: [{type: A}]}}}
    no failure rules: {spec.podFailurePolicy.rules: []}
    21 conditions: {spec.podFailurePolicy.rules.1.onPodConditions: {$times: 21, $of: {type: A}}}
    255 exit codes: {spec.podFailurePolicy.rules.0.onExitCodes.values: {$times: 255, $of: $i+1}}
    256 exit codes: {spec.podFailurePolicy.rules.0.onExitCodes.values: {$times: 256, $of: $i+1}}
    exit codes falling: {spec.podFailurePolicy.rules.0.onExitCodes.values: [2, 1, 2]}
    exit code 0 excluded: {spec.podFailurePolicy.rules.0.onExitCodes: {operator: NotIn, values: [0]}}
    exit codes of init: {spec.template.spec.initContainers: [{name: init, image: a}], spec.podFailurePolicy.rules.0.onExitCodes.containerName: init}
    codes and conditions: {spec.podFailurePolicy.rules.0.onPodConditions: [{type: A}]}
    fail index: {spec.podFailurePolicy.rules.0.action: FailIndex}
    no success rules: {spec.successPolicy.rules: []}
    21 success rules: {spec.successPolicy.rules: {$times: 21, $of: {succeededCount: 1}}}
    empty success rule: {spec.successPolicy.rules.0: {}}
    count above indexes: {spec.successPolicy.rules.0.succeededCount: 5}
    count above completions: {spec.successPolicy.rules.0: {succeededCount: 9}}
    count zero: {spec.successPolicy.rules.0: {succeededCount: 0}}
    long indexes: {spec.successPolicy.rules.0: {succeededIndexes: <0*65537>}}
    "indexes ''": {spec.successPolicy.rules.0: {succeededIndexes: ""}}
    "indexes '7'": {spec.successPolicy.rules.0: {succeededIndexes: "7"}}
    "indexes '8'": {spec.successPolicy.rules.0: {succeededIndexes: "8"}}
    "indexes '0-7'": {spec.successPolicy.rules.0: {succeededIndexes: "0-7"}}
    "indexes '0-8'": {spec.successPolicy.rules.0: {succeededIndexes: "0-8"}}
    "indexes '1,1'": {spec.successPolicy.rules.0: {succeededIndexes: "1,1"}}
    "indexes '2,1'": {spec.successPolicy.rules.0: {succeededIndexes: "2,1"}}
    "indexes '1-1'": {spec.successPolicy.rules.0: {succeededIndexes: "1-1"}}
    "indexes '3-2'": {spec.successPolicy.rules.0: {succeededIndexes: "3-2"}}
    "indexes '1-2-3'": {spec.successPolicy.rules.0: {succeededIndexes: "1-2-3"}}
    "indexes '1-3,3'": {spec.successPolicy.rules.0: {succeededIndexes: "1-3,3"}}
    "indexes '1--3'": {spec.successPolicy.rules.0: {succeededIndexes: "1--3"}}
    "indexes '-1'": {spec.successPolicy.rules.0: {succeededIndexes: "-1"}}
    "indexes '+1'": {spec.successPolicy.rules.0: {succeededIndexes: "+1"}}
    "indexes '01'": {spec.successPolicy.rules.0: {succeededIndexes: "01"}}
    "indexes '1, 2'": {spec.successPolicy.rules.0: {succeededIndexes: "1, 2"}}
    "indexes '1,'": {spec.successPolicy.rules.0: {succeededIndexes: "1,"}}
    "indexes 'a'": {spec.successPolicy.rules.0: {succeededIndexes: "a"}}
  update:
    grow together: {spec.completions: 9, spec.parallelism: 9}
    shrink together: {spec.completions: 5, spec.parallelism: 5}
    grow alone: {spec.completions: 9}
    bad name by growing: {old.metadata.name: <a*61>, spec.completions: 11, spec.parallelism: 11}
- name: planted
  like: manual
  planted: true
  set: {metadata.generation: 1}
  update:
    bad name: {old.metadata.name: Migrate}
    bad selector value: {old.spec.selector.matchExpressions: [{key: app, operator: NotIn, values: [a b]}]}
    managed: {old.spec.managedBy: example.com/queue}
    bad pod: {old.spec.template.spec.containers.0.name: Web, spec.backoffLimit: 1}
    labels without prefix:
      old.spec.manualSelector: false
      old.spec.selector.matchLabels: {controller-uid: 00000000-0000-4000-8000-000000000001}
      old.spec.template.metadata.labels: {controller-uid: 00000000-0000-4000-8000-000000000001, job-name: migrate}
