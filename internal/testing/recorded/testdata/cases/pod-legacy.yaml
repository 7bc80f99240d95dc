# Updates of pod templates that the cluster itself would not have stored.
clusters: ["1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.37 AllAlpha=true,AllBeta=true"]
bases:
- name: pods
  planted: true
  object:
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: app, image: "app:1"}]
  create:
    overlaps in both orders: {spec.template.spec.volumes: [{name: v, secret: {secretName: s, items: [{key: b, path: a/b}, {key: a, path: a}, {key: b, path: a/b}]}}]}
    responders beside a bad selector: {spec.selector.matchLabels.app: a b, spec.template.spec.evictionResponders: [{name: a}, {name: a}]}
  update:
    image volume: {old.spec.template.spec.volumes: [{name: v, image: {reference: i, pullPolicy: Always}}], spec.replicas: 2}
    image volume without a reference: {old.spec.template.spec.volumes: [{name: v, image: {pullPolicy: Always}}], spec.replicas: 2}
    empty pod resources: {old.spec.template.spec.resources: {}, spec.replicas: 2}
    bad pod resources: {old.spec.template.spec.resources: {limits: {gpu: 1}}, spec.replicas: 2}
    only claims in pod resources: {old.spec.template.spec.resources: {claims: [{name: a}]}, spec.replicas: 2}
    bad responder: {old.spec.template.spec.evictionResponders: [{name: a, priority: 1}], spec.replicas: 2}
    good responder beside a bad one: {old.spec.template.spec.evictionResponders: [{name: a, priority: 1}], spec.template.spec.evictionResponders.1: {name: example.com/a, priority: 1000}}
    relaxed variable: {old.spec.template.spec.containers.0.env: [{name: 1a}], spec.replicas: 2}
    another relaxed variable: {old.spec.template.spec.containers.0.env: [{name: 1a}], spec.template.spec.containers.0.env.0.name: 2a}
    relaxed search: {old.spec.template.spec.dnsConfig: {searches: [_a.example.com]}, spec.replicas: 2}
    sleep of zero: {old.spec.template.spec.containers.0.lifecycle: {preStop: {sleep: {seconds: 0}}}, spec.replicas: 2}
    name server with a leading zero: {old.spec.template.spec.dnsConfig: {nameservers: [010.0.0.1]}, spec.replicas: 2}
    resize restart of an init container: {old.spec.template.spec.initContainers: [{name: i, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}], spec.replicas: 2}
- name: claims
  like: pods
  planted: true
  set:
    kind: StatefulSet
    spec.volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
  create:
    health in a claim template: {spec.volumeClaimTemplates.0.status.healthStatus: {}}
  update:
    overlaps in two volumes of one name:
      old.spec.template.spec.volumes: {$times: 2, $of: {name: v, secret: {secretName: s, items: [{key: a, path: a}, {key: a, path: a}]}}}
      spec.template.spec.affinity: {}
