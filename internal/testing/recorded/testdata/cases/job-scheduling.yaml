clusters: ["1.36 AllAlpha=true,AllBeta=true", "1.37", "1.37 AllAlpha=true,AllBeta=true"]
bases:
- name: plain
  object:
    apiVersion: batch/v1
    kind: Job
    metadata: {name: train}
    spec:
      parallelism: 4
      completions: 4
      completionMode: Indexed
      manualSelector: true
      selector: {matchLabels: {app: train}}
      template:
        metadata: {labels: {app: train}}
        spec: {restartPolicy: Never, containers: [{name: web, image: "web:1"}]}
  create:
    empty: {spec.scheduling: {}}
    basic: {spec.scheduling.schedulingPolicy.basic: {}}
    neither policy: {spec.scheduling.schedulingPolicy: {}}
    both policies: {spec.scheduling.schedulingPolicy: {basic: {}, gang: {}}}
    gang of all: {spec.scheduling.schedulingPolicy.gang: {}}
    gang of no pods: {spec.scheduling.schedulingPolicy.gang: {}, spec.parallelism: 0}
    gang above parallelism: {spec.scheduling.schedulingPolicy.gang.minCount: 5}
    gang not indexed: {spec.scheduling.schedulingPolicy.gang: {}, spec.completionMode: NonIndexed, spec.completions: 9}
    basic disrupted together: {spec.scheduling: {schedulingPolicy: {basic: {}}, disruptionMode: {all: {}}}}
    disrupted together: {spec.scheduling.disruptionMode.all: {}}
    disrupted alone: {spec.scheduling.disruptionMode.single: {}}
    neither disruption: {spec.scheduling.disruptionMode: {}}
    both disruptions: {spec.scheduling: {schedulingPolicy: {gang: {}}, disruptionMode: {all: {}, single: {}}}}
    no topology: {spec.scheduling.schedulingConstraints: {}}
    two topologies: {spec.scheduling.schedulingConstraints.topology: [{key: a}, {key: a b}]}
    four claims: {spec.scheduling.resourceClaims: {$times: 4, $of: {name: c$i, resourceClaimName: a}}}
    five claims: {spec.scheduling.resourceClaims: {$times: 5, $of: {name: C$i, resourceClaimName: a}}}
    claim twice: {spec.scheduling.resourceClaims: [{name: a, resourceClaimName: a}, {name: a, resourceClaimName: b}]}
    claim of both: {spec.scheduling.resourceClaims: [{name: a, resourceClaimName: a, resourceClaimTemplateName: B}]}
    group in the template: {spec.scheduling.schedulingPolicy.gang: {}, spec.template.spec.schedulingGroup.podGroupName: a}
    group in the template alone: {spec.template.spec.schedulingGroup.podGroupName: a}
  update:
    add: {spec.scheduling.schedulingPolicy.basic: {}}
    add both disruptions: {spec.scheduling.disruptionMode: {all: {}, single: {}}}
    add a policy: {old.spec.scheduling: {}, spec.scheduling.schedulingPolicy.basic: {}}
    basic to gang: {old.spec.scheduling.schedulingPolicy.basic: {}, spec.scheduling.schedulingPolicy: {gang: {}}}
    grow together: {spec.parallelism: 5, spec.completions: 5}
    less parallel: {spec.parallelism: 3}
- name: gang
  like: plain
  set:
    spec.scheduling:
      schedulingPolicy: {gang: {minCount: 2}}
      schedulingConstraints: {topology: [{key: example.com/rack}]}
      disruptionMode: {all: {}}
      resourceClaims: [{name: link, resourceClaimTemplateName: link}]
  vary: {create: [spec.scheduling], update: [spec.scheduling]}
  update:
    larger gang: {spec.scheduling.schedulingPolicy.gang.minCount: 3}
    gang to basic: {spec.scheduling.schedulingPolicy: {basic: {}}}
    parallelism below the gang: {spec.parallelism: 1}
    another claim: {spec.scheduling.resourceClaims.1: {name: other, resourceClaimName: a}}
- name: earlier
  like: gang
  planted: true
  update:
    nothing: {}
    removed: {spec.scheduling: null}
    larger gang: {spec.scheduling.schedulingPolicy.gang.minCount: 3}
    gang above parallelism: {spec.scheduling.schedulingPolicy.gang.minCount: 5}
    gang to basic: {spec.scheduling.schedulingPolicy: {basic: {}}}
    no claims: {spec.scheduling.resourceClaims: []}
    both policies kept: {old.spec.scheduling.schedulingPolicy.basic: {}, spec.parallelism: 3}
    neither policy kept: {old.spec.scheduling.schedulingPolicy: {}, spec.parallelism: 3}
