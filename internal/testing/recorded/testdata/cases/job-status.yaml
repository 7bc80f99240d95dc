clusters: [
  "1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.37 AllAlpha=true,AllBeta=true",
  "1.31 AllAlpha=true,AllBeta=true", "1.31 AllBeta=false", "1.35 AllAlpha=true,AllBeta=true",
]
anchors:
- &start "2025-01-01T00:00:00Z"
- &end "2025-01-01T01:00:00Z"
- &later "2025-01-01T02:00:00Z"
- &complete {type: Complete, status: "True"}
- &failed {type: Failed, status: "True"}
- &failing {type: FailureTarget, status: "True"}
- &met {type: SuccessCriteriaMet, status: "True"}
bases:
- name: started
  object:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      manualSelector: true
      selector: {matchLabels: {app: migrate}}
      template:
        metadata: {labels: {app: migrate}}
        spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}
    status: {startTime: *start}
  update-status:
    label: {metadata.labels.tier: front}
    bad label: {metadata.labels.a b: c}
    annotation: {metadata.annotations.note: x}
    bare finalizer: {metadata.finalizers: [cleanup]}
    owner: {metadata.ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: u}]}
    bad generateName: {metadata.generateName: A_}
    no status: {status: null}
    complete: {status.conditions: [*met, *complete], status.completionTime: *end}
    complete at once: {status.conditions: [*complete], status.completionTime: *end}
    complete without time: {status.conditions: [*met, *complete]}
    complete before the start: {old.status.startTime: *later, status.conditions: [*met, *complete], status.completionTime: *end}
    complete without start: {old.status: {}, status.conditions: [*met, *complete], status.completionTime: *end}
    complete without start or work: {old.status: {}, old.spec.completions: 0, old.spec.suspend: true, status.conditions: [*met, *complete], status.completionTime: *end}
    complete without start while suspended: {old.status: {}, old.spec.suspend: true, status.conditions: [*met, *complete], status.completionTime: *end}
    time without completion: {status.completionTime: *end}
    failed: {status.conditions: [*failing, *failed]}
    failed at once: {status.conditions: [*failed]}
    failed twice: {status.conditions: [{type: Failed, status: "False"}, *failed]}
    failed with pods: {status.conditions: [*failing, *failed], status.active: 1, status.terminating: 1, status.uncountedTerminatedPods.failed: [a]}
    complete and failed: {status.conditions: [*complete, *failed], status.completionTime: *end}
    succeeding: {status.conditions: [*met]}
    succeeding and failing: {status.conditions: [*met, *failing]}
    no longer succeeding: {old.status.conditions: [*met], status.conditions: []}
    no longer failing: {old.status.conditions: [*failing], status.conditions: []}
    other start: {status.startTime: *end}
    other start while suspended: {old.spec.suspend: true, status.startTime: *end}
    no start while suspended: {old.spec.suspend: true, status.startTime: null}
    other start on resuming: {old.status.conditions: [{type: Suspended, status: "True"}], status.conditions.0.status: "False", status.startTime: *end}
    no start on resuming: {old.status.conditions: [{type: Suspended, status: "True"}], status.conditions.0.status: "False", status.startTime: null}
    other start before resuming: {old.status.conditions: [{type: Suspended, status: "True"}], status.startTime: *end}
    other start on resuming with pods: {old.status.conditions: [{type: Suspended, status: "True"}], status.conditions.0.status: "False", status.startTime: *end, status.active: 1}
    other start without the condition: {old.status.conditions: [{type: Suspended, status: "True"}], status.conditions: [], status.startTime: *end}
    other start after resuming: {old.status.conditions: [{type: Suspended, status: "False"}], status.startTime: *end}
    other start when failed and suspended: {old.spec.suspend: true, old.status.conditions: [*failing, *failed], status.startTime: *end}
    failed without start or work: {old.status: {}, old.spec.completions: 0, old.spec.suspend: true, status.conditions: [*failing, *failed]}
    complete without start or work while running: {old.status: {}, old.spec.completions: 0, status.conditions: [*met, *complete], status.completionTime: *end}
    more ready than active: {status.ready: 1}
    fewer succeeded: {old.status.succeeded: 1, status.succeeded: 0}
    pod counted twice: {status.uncountedTerminatedPods: {succeeded: [a, a, ""], failed: [a, ""]}}
    completed indexes: {status.completedIndexes: "0"}
    bad completed indexes: {old.spec.parallelism: 2, status.completedIndexes: x}
    failed indexes: {status.failedIndexes: ""}
- name: complete
  like: started
  set: {status.conditions: [*met, *complete], status.completionTime: *end, status.succeeded: 1}
  vary: {update-status: [status]}
  update-status:
    other end: {status.completionTime: *later}
    active: {status.active: 1}
- name: indexed
  like: started
  set:
    spec.completionMode: Indexed
    spec.completions: 8
    spec.parallelism: 4
    spec.backoffLimitPerIndex: 1
    status:
      startTime: *start
      active: 2
      ready: 1
      terminating: 1
      succeeded: 3
      failed: 2
      completedIndexes: 0-2
      failedIndexes: "5"
      uncountedTerminatedPods: {succeeded: [a], failed: [b]}
  vary: {update-status: [status]}
  update-status:
    fewer succeeded: {status.succeeded: 2}
    fewer succeeded when elastic: {old.spec.parallelism: 8, status.succeeded: 2}
    fewer failed: {status.failed: 1}
    index beyond completions: {status.completedIndexes: 6-8}
    indexes falling: {status.failedIndexes: "6,5"}
    indexes overlap: {status.completedIndexes: "0-2,4-6"}
    bad indexes overlap: {status.completedIndexes: "x,5"}
- name: policy
  like: started
  set: {spec.completionMode: Indexed, spec.completions: 2, spec.successPolicy.rules: [{succeededCount: 1}]}
  update-status:
    succeeding: {status.conditions: [*met]}
    complete: {status.conditions: [*met, *complete], status.completionTime: *end}
    complete at once: {status.conditions: [*complete], status.completionTime: *end}
- name: planted
  like: started
  planted: true
  set: {metadata.generation: 1}
  update-status:
    still complete and failed: {old.status.conditions: [*complete, *failed], status.failed: 1}
    still failed with pods: {old.status.conditions: [*failed], old.status.active: 1, status.failed: 1}
    still failed with other indexes: {old.status.conditions: [*failed], status.failedIndexes: "0"}
    still more ready: {old.status.ready: 2, status.failed: 1}
    succeeding after complete: {old.status.conditions: [*complete], old.status.completionTime: *end, status.conditions.1: *met}
    still bad indexes: {old.status.completedIndexes: x, status.failed: 1}
