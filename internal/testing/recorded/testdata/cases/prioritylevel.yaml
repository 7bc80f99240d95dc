bases:
- name: queue
  object:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    metadata: {name: batch}
    spec:
      type: Limited
      limited:
        nominalConcurrencyShares: 10
        lendablePercent: 50
        borrowingLimitPercent: 200
        limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 20}}
    status:
      conditions: [{type: Ready, status: "True", reason: Fine}]
  vary: {create: [spec], update: [spec], update-status: [status]}
  create:
    defaults: {spec.limited: {limitResponse: {type: Queue, queuing: {}}}}
    lends all: {spec.limited.lendablePercent: 100}
    lends more than all: {spec.limited.lendablePercent: 101}
    rejects: {spec.limited.limitResponse: {type: Reject}}
    rejects with queues: {spec.limited.limitResponse.type: Reject}
    rejects with bad queues: {spec.limited.limitResponse: {type: Reject, queuing: {queues: -1}}}
    most queues: {spec.limited.limitResponse.queuing: {queues: 10000000, handSize: 2}}
    too many queues: {spec.limited.limitResponse.queuing: {queues: 10000001, handSize: 2}}
    hand of 60 bits: {spec.limited.limitResponse.queuing: {queues: 16, handSize: 15}}
    hand of 64 bits: {spec.limited.limitResponse.queuing: {queues: 16, handSize: 16}}
    hand above the queues: {spec.limited.limitResponse.queuing: {queues: 2, handSize: 3}}
    exempt settings: {spec.exempt: {}}
    exempt under another name: {spec: {type: Exempt}}
    exempt with limits: {spec.type: Exempt, spec.exempt: {lendablePercent: 101, nominalConcurrencyShares: -1}}
    exempt with bad limits: {spec.type: Exempt, spec.limited.limitResponse: {queuing: {queues: -1}}}
    annotation of v1beta3: {metadata.annotations.(flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares): ""}
    called exempt: {metadata.name: exempt}
    called catch-all: {metadata.name: catch-all}
  update-status:
    metadata is ignored: {metadata.labels: {a: b}}

- name: exempt
  object:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    metadata: {name: exempt}
    spec: {type: Exempt, exempt: {nominalConcurrencyShares: 0, lendablePercent: 0}}
  vary: {update: [spec]}
  update:
    limits: {spec.limited: {limitResponse: {type: Reject}}}

- name: catch-all
  object:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    metadata: {name: catch-all}
    spec: {type: Limited, limited: {nominalConcurrencyShares: 5, lendablePercent: 0, limitResponse: {type: Reject}}}
  vary: {update: [spec]}
  update:
    borrows: {spec.limited.borrowingLimitPercent: 1}
