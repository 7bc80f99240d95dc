# What feature gates change in Services, Endpoints, EndpointSlices, Ingresses and NetworkPolicies.
clusters: ["1.31", "1.32", "1.33", "1.34", "1.35", "1.36", "1.37", "1.31 AllBeta=false", "1.34 AllBeta=false", "1.34 AllAlpha=true,AllBeta=true", "1.36 AllBeta=false", "1.37 AllBeta=false", "1.37 AllAlpha=true,AllBeta=true"]
bases:
- name: service
  object:
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {type: LoadBalancer, ports: [{port: 80}]}
  create:
    name starts with a digit: {metadata.name: 1web}
    prefers close: {spec.trafficDistribution: PreferClose}
    prefers the zone: {spec.trafficDistribution: PreferSameZone}
    prefers the node: {spec.trafficDistribution: PreferSameNode}
    prefers something else: {spec.trafficDistribution: example.com/near}
    prefers nothing: {spec.trafficDistribution: ""}
    cluster address misspelt: {spec.clusterIP: 10.96.200.07}
    external address: {spec.externalIPs: [192.0.2.1]}
    external address misspelt: {spec.externalIPs: [192.0.2.01]}
    range with host bits: {spec.loadBalancerSourceRanges: [10.0.0.1/8]}
  update-status:
    address: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
    address with a mode: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1, ipMode: Proxy}]}}}
    address misspelt: {status: {loadBalancer: {ingress: [{ip: 192.0.2.01}]}}}

- name: service stored earlier
  like: service
  planted: true
  set: {spec.clusterIP: 10.96.200.1, spec.clusterIPs: [10.96.200.1], spec.ports.0.nodePort: 32001, spec.ipFamilies: [IPv4], spec.ipFamilyPolicy: SingleStack}
  update:
    name starts with a digit: {old.metadata.name: 1web}
    prefers close: {old.spec.trafficDistribution: PreferClose}
    prefers the node: {old.spec.trafficDistribution: PreferSameNode}
  update-status:
    mode stays: {old.status: {loadBalancer: {ingress: [{ip: 192.0.2.1, ipMode: Proxy}]}}, status.loadBalancer.ingress.1: {ip: 192.0.2.2}}

- name: slice
  object:
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata: {name: web}
    addressType: IPv4
    endpoints: [{addresses: [10.1.2.3], hints: {forZones: [{name: a}], forNodes: [{name: node-1}]}}]
  vary: {create: [endpoints.0.hints.forNodes]}
  create:
    most nodes: {endpoints.0.hints.forNodes: {$times: 8, $of: {name: n$i}}}
    too many nodes: {endpoints.0.hints.forNodes: {$times: 9, $of: {name: a}}}
    too many zones and a bad node: {endpoints.0.hints: {forZones: {$times: 9, $of: {name: a}}, forNodes: [{name: A}]}}
    address misspelt: {endpoints.0.addresses: [10.1.2.03]}
    no type and no address: {addressType: null, endpoints.0.addresses: []}
    too many addresses: {endpoints.0.addresses: {$times: 101, $of: 10.1.2.$i}}
  update:
    other type: {addressType: IPv5}

- name: slice stored earlier
  like: slice
  planted: true
  update:
    hints stay: {endpoints.0.zone: b}

- name: ingress
  object:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
  create:
    service starts with a digit: {spec.defaultBackend.service.name: 1web}
  update-status:
    address misspelt: {status: {loadBalancer: {ingress: [{ip: 192.0.2.01}]}}}

- name: ingress stored earlier
  like: ingress
  planted: true
  update:
    service starts with a digit: {old.spec.defaultBackend.service.name: 1web}

- name: policy
  object:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: web}
    spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8}}]}]}
  create:
    host bits: {spec.egress.0.to.0.ipBlock.cidr: 10.0.0.1/8}
    no range: {spec.egress.0.to.0.ipBlock.cidr: ""}

- name: policy stored earlier
  like: policy
  planted: true
  update:
    address stays: {old.spec.egress.0.to.0.ipBlock.cidr: 10.0.0.1}
    word stays: {old.spec.egress.0.to.0.ipBlock.except: [a]}
    bad label allows a bad value:
      old.spec.podSelector.matchLabels.a: b c
      spec.podSelector: {matchExpressions: [{key: a, operator: In, values: [c d]}]}

- name: endpoints stored earlier
  object:
    apiVersion: v1
    kind: Endpoints
    metadata: {name: web}
    subsets: [{addresses: [{ip: 10.1.2.03}], ports: [{port: 80}]}]
  planted: true
  update:
    leading zeros stay: {metadata.labels.a: b}
    leading zeros beside a change: {subsets.0.ports.0.port: 81}
    out of reach stays: {old.subsets.0.addresses.0.ip: 127.0.0.1}

- name: level
  object:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    metadata: {name: batch}
    spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
  create:
    no type: {spec.type: null}
    unknown response: {spec.limited.limitResponse.type: Drop}
