bases:
- name: plain
  object:
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
  create:
    no spec: {spec: null}
    no ports: {spec.ports: null}
    a status is dropped: {status: {loadBalancer: {ingress: [{ip: 1.2.3.4}]}}}
    highest port: {spec.ports.0.port: 65535}
    port above the highest: {spec.ports.0.port: 65536}
    target port in quotes: {spec.ports.0.targetPort: "80"}
    target port of 16 letters: {spec.ports.0.targetPort: <a*16>}
    second port without names: {spec.ports.1: {port: 81}}
    same number over two protocols: {spec.ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}
    same bad name twice: {spec.ports: [{name: A, port: 1}, {name: A, port: 2}]}
    node port: {spec.ports.0.nodePort: 30080}
    health check port: {spec.healthCheckNodePort: 30080}
    external policy: {spec.externalTrafficPolicy: Local}
    external address: {spec.externalIPs: [192.0.2.1]}
    external addresses out of reach: {spec.externalIPs: [127.0.0.1, 0.0.0.0, 169.254.1.1, 224.0.0.1, "fe80::1", "", 0127.0.0.1]}
    external addresses misspelt: {spec.externalIPs: [192.0.2.01, "::ffff:192.0.2.1"]}
    external address in capitals: {spec.externalIPs: ["2001:DB8::1"]}
    balancer address: {spec.loadBalancerIP: 192.0.2.1}
    balancer address is none: {spec.loadBalancerIP: nonsense}
    balancer class: {spec.loadBalancerClass: example.com/a}
    balancer ranges: {spec.loadBalancerSourceRanges: [10.0.0.0/8]}
    balancer ranges annotated: {metadata.annotations.(service.beta.kubernetes.io/load-balancer-source-ranges): ""}
    balancer node ports: {spec.allocateLoadBalancerNodePorts: false}
    external name: {spec.externalName: example.com}
    affinity: {spec.sessionAffinity: ClientIP}
    affinity settings without affinity: {spec.sessionAffinityConfig: {clientIP: {timeoutSeconds: -1}}}
    longest affinity: {spec.sessionAffinity: ClientIP, spec.sessionAffinityConfig: {clientIP: {timeoutSeconds: 86400}}}
    affinity too long: {spec.sessionAffinity: ClientIP, spec.sessionAffinityConfig: {clientIP: {timeoutSeconds: 86401}}}
    old topology annotation: {metadata.annotations.(service.kubernetes.io/topology-aware-hints): auto}
    topology annotations agree: {metadata.annotations: {service.kubernetes.io/topology-aware-hints: auto, service.kubernetes.io/topology-mode: auto}}
    topology annotations differ: {metadata.annotations: {service.kubernetes.io/topology-aware-hints: auto, service.kubernetes.io/topology-mode: Disabled}}
    address: {spec.clusterIP: 10.96.200.7}
    address with zeros: {spec.clusterIP: 10.96.200.07}
    address mapped: {spec.clusterIP: "::ffff:10.96.200.7"}
    address on loopback: {spec.clusterIP: 127.0.0.1}
    address of IPv6: {spec.clusterIP: "fd00::1"}
    address is none: {spec.clusterIP: none}
    address is wrong, and the name too: {spec.clusterIP: none, metadata.name: Web}
    address only in the list: {spec.clusterIPs: [10.96.200.7]}
    address differs from the list: {spec.clusterIP: 10.96.200.8, spec.clusterIPs: [10.96.200.7]}
    address against its family: {spec.clusterIP: 10.96.200.7, spec.ipFamilies: [IPv6]}
    addresses of both families: {spec.clusterIP: 10.96.200.7, spec.clusterIPs: [10.96.200.7, "fd00::1"]}
    addresses of both families preferred: {spec.clusterIP: 10.96.200.7, spec.clusterIPs: [10.96.200.7, "fd00::1"], spec.ipFamilyPolicy: PreferDualStack}
    addresses of one family: {spec.clusterIP: 10.96.200.7, spec.clusterIPs: [10.96.200.7, 10.96.200.8]}
    three addresses: {spec.clusterIP: 10.96.200.7, spec.clusterIPs: [10.96.200.7, "fd00::1", 10.96.200.8], spec.ipFamilies: [IPv6]}
    family IPv6: {spec.ipFamilies: [IPv6]}
    both families: {spec.ipFamilies: [IPv4, IPv6]}
    both families preferred: {spec.ipFamilies: [IPv4, IPv6], spec.ipFamilyPolicy: PreferDualStack}
    two families preferred: {spec.ipFamilyPolicy: PreferDualStack}
    two families required: {spec.ipFamilyPolicy: RequireDualStack}
  update:
    nothing: {}
    same address: {spec.clusterIP: 10.96.200.1}
    same address in the list: {spec.clusterIPs: [10.96.200.1]}
    other address: {spec.clusterIP: 10.96.200.2}
    other address in the list: {spec.clusterIPs: [10.96.200.2]}
    other address beside the old list: {spec.clusterIP: 10.96.200.2, spec.clusterIPs: [10.96.200.1]}
    second address: {spec.clusterIPs: [10.96.200.1, "fd00::1"], spec.ipFamilyPolicy: PreferDualStack}
    to headless: {spec.clusterIP: None}
    to IPv6: {spec.ipFamilies: [IPv6]}
    to two families preferred: {spec.ipFamilyPolicy: PreferDualStack}
    policy is kept: {old.spec.ipFamilyPolicy: PreferDualStack, spec.ipFamilyPolicy: null}
    to NodePort: {spec.type: NodePort}
    to LoadBalancer with a class: {spec.type: LoadBalancer, spec.loadBalancerClass: a}
    to ExternalName: {spec.type: ExternalName, spec.externalName: example.com}
    to ExternalName as read: {spec.type: ExternalName, spec.externalName: example.com, spec.clusterIP: 10.96.200.1, spec.clusterIPs: [10.96.200.1], spec.ipFamilies: [IPv4], spec.ipFamilyPolicy: SingleStack, spec.internalTrafficPolicy: Cluster}
    to ExternalName with the old address: {spec.type: ExternalName, spec.externalName: example.com, spec.clusterIP: 10.96.200.1}
    to ExternalName with the old list: {spec.type: ExternalName, spec.externalName: example.com, spec.clusterIPs: [10.96.200.1]}
    to ExternalName with news: {spec.type: ExternalName, spec.externalName: example.com, spec.clusterIP: 10.96.200.2, spec.ipFamilies: [IPv6], spec.ipFamilyPolicy: PreferDualStack}
    external addresses go: {old.spec.externalIPs: [192.0.2.1], spec.externalIPs: null, spec.externalTrafficPolicy: Cluster}
    external addresses stay: {old.spec.externalIPs: [192.0.2.1]}
    a status is ignored: {status: {loadBalancer: {ingress: [{ip: 1.2.3.4}]}}}
  update-status:
    address without a balancer: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
    any condition: {status: {conditions: [{type: "", status: Maybe}]}}
    the spec is ignored: {spec.ports.0.port: 0}

- name: headless
  like: plain
  set: {spec.clusterIP: None}
  create:
    no ports: {spec.ports: null}
    no selector: {spec.selector: null}
    no selector, one family: {spec.selector: null, spec.ipFamilyPolicy: SingleStack}
    no selector, IPv6 first: {spec.selector: null, spec.ipFamilies: [IPv6]}
    no selector, only IPv6: {spec.selector: null, spec.ipFamilies: [IPv6], spec.ipFamilyPolicy: SingleStack}
    IPv6: {spec.ipFamilies: [IPv6]}
    two families required: {spec.ipFamilyPolicy: RequireDualStack}
    an address too: {spec.clusterIPs: [None, 10.96.200.7]}
    as NodePort: {spec.type: NodePort}
    as LoadBalancer: {spec.type: LoadBalancer}
    ignored fields: {spec.sessionAffinity: ClientIP, spec.externalIPs: [192.0.2.1], spec.loadBalancerIP: 192.0.2.2}
  update:
    None as the second address: {spec.clusterIPs: ["fd00::1", None]}
    None is kept: {spec.clusterIP: null}
    to an address: {spec.clusterIP: 10.96.200.7}
    gains a selector: {old.spec.selector: null, spec.selector: {app: web}}
    gains a selector and one family: {old.spec.selector: null, spec.selector: {app: web}, spec.ipFamilyPolicy: SingleStack, spec.ipFamilies: [IPv4, IPv6]}
    loses a family: {old.spec.selector: null, spec.ipFamilies: [IPv4]}
    swaps families: {old.spec.selector: null, spec.ipFamilies: [IPv6, IPv4]}
    loses its selector: {spec.selector: null}
    to NodePort: {spec.type: NodePort, spec.clusterIP: null}

- name: alias
  object:
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {type: ExternalName, externalName: db.example.com}
  vary: {create: [spec.externalName]}
  create:
    final dot: {spec.externalName: example.com.}
    only a dot: {spec.externalName: .}
    headless: {spec.clusterIP: None}
    bad address: {spec.clusterIP: nonsense}
    families: {spec.ipFamilies: [IPv4], spec.ipFamilyPolicy: SingleStack}
    internal policy: {spec.internalTrafficPolicy: Local}
    unknown internal policy: {spec.internalTrafficPolicy: Near}
    external address: {spec.externalIPs: [192.0.2.1]}
    node port: {spec.ports: [{port: 80, nodePort: 30080}]}
  update:
    other name: {spec.externalName: example.org}
    to ClusterIP: {spec: {ports: [{port: 80}]}}
    to ClusterIP with an address: {spec: {clusterIP: 10.96.200.7, ports: [{port: 80}]}}
    to headless: {spec: {clusterIP: None}}

- name: node ports
  like: plain
  set: {spec.type: NodePort, spec.ports: [{name: a, port: 53}, {name: b, port: 54, protocol: UDP}]}
  create:
    one number shares: {spec.ports.1.port: 53}
    one number takes the later: {spec.ports.1.port: 53, spec.ports.1.nodePort: 30053}
    one number, two node ports: {spec.ports.1.port: 53, spec.ports.0.nodePort: 30053, spec.ports.1.nodePort: 30054}
    two numbers, one node port: {spec.ports.0.nodePort: 30053, spec.ports.1.nodePort: 30053}
    twins: {spec.ports.1: {name: b, port: 53}}
    twins with a node port: {spec.ports.1: {name: b, port: 53, nodePort: 30053}}
    local: {spec.externalTrafficPolicy: Local}
  update:
    kept: {}
    kept by name: {spec.ports: [{name: b, port: 1}, {name: c, port: 53}]}
    taken by another: {spec.ports.1.nodePort: 32001}
    changed: {spec.ports.0.nodePort: 30053}
    two numbers, one node port: {spec.ports.0.nodePort: 30053, spec.ports.1.nodePort: 30053}
    to ClusterIP as read: {spec.type: ClusterIP, spec.ports.0.nodePort: 32001, spec.externalTrafficPolicy: Cluster}
    to ClusterIP with news: {spec.type: ClusterIP, spec.ports.0.nodePort: 32001, spec.ports.1.nodePort: 30053, spec.externalTrafficPolicy: Local}
    to LoadBalancer: {spec.type: LoadBalancer}
    to LoadBalancer without node ports: {spec.type: LoadBalancer, spec.allocateLoadBalancerNodePorts: false}

- name: balancer
  object:
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      type: LoadBalancer
      selector: {app: web}
      ports:
      - {name: http, port: 80, protocol: TCP, targetPort: http, appProtocol: kubernetes.io/h2c}
      - {name: dns, port: 53, protocol: UDP, targetPort: 5353}
      externalIPs: [192.0.2.1]
      loadBalancerIP: 192.0.2.2
      loadBalancerSourceRanges: [10.0.0.0/8]
      loadBalancerClass: example.com/a
      allocateLoadBalancerNodePorts: true
      externalTrafficPolicy: Local
      internalTrafficPolicy: Local
      sessionAffinity: ClientIP
      sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
      ipFamilies: [IPv4]
      ipFamilyPolicy: PreferDualStack
    status:
      loadBalancer:
        ingress:
        - {ip: 192.0.2.3, ipMode: Proxy, ports: [{port: 80, protocol: TCP}]}
        - {hostname: lb.example.com}
  vary: {create: [spec], update: [spec], update-status: [status]}
  create:
    health check port: {spec.healthCheckNodePort: 30090}
    twins without node ports: {spec.allocateLoadBalancerNodePorts: false, spec.ports.1: {name: b, port: 80}}
    one number without node ports: {spec.allocateLoadBalancerNodePorts: false, spec.ports.1.port: 80, spec.ports.1.nodePort: 30080}
    range in spaces: {spec.loadBalancerSourceRanges: [" 10.0.0.0/8 "]}
    range with host bits: {spec.loadBalancerSourceRanges: [10.0.0.1/8]}
    ranges misspelt: {spec.loadBalancerSourceRanges: [010.0.0.0/8, 010.0.0.1/8, 10.0.0.0/08, "::ffff:10.0.0.0/104", "2001:DB8::1/64"]}
    range in capitals: {spec.loadBalancerSourceRanges: ["2001:DB8::/64"]}
    balancer address misspelt: {spec.loadBalancerIP: 192.0.2.02}
    ranges annotated: {spec.loadBalancerSourceRanges: null, metadata.annotations.(service.beta.kubernetes.io/load-balancer-source-ranges): "10.0.0.0/8, 192.0.2.0/24"}
    ranges annotated badly: {spec.loadBalancerSourceRanges: null, metadata.annotations.(service.beta.kubernetes.io/load-balancer-source-ranges): "10.0.0.0/8,"}
    ranges annotated with host bits: {spec.loadBalancerSourceRanges: null, metadata.annotations.(service.beta.kubernetes.io/load-balancer-source-ranges): 10.0.0.1/8}
    the field hides the annotation: {metadata.annotations.(service.beta.kubernetes.io/load-balancer-source-ranges): nonsense}
  update:
    other health check port: {spec.healthCheckNodePort: 30090}
    health check moves to a node port: {spec.healthCheckNodePort: 30090, spec.ports.0.nodePort: 30090}
    health check port is no port: {spec.healthCheckNodePort: 65536}
    health check goes: {old.spec.healthCheckNodePort: 30090, spec.externalTrafficPolicy: Cluster}
    health check goes, changed: {spec.healthCheckNodePort: 30090, spec.externalTrafficPolicy: Cluster}
    health check comes: {old.spec.externalTrafficPolicy: Cluster, spec.externalTrafficPolicy: Local, spec.healthCheckNodePort: 30090}
    class comes: {old.spec.loadBalancerClass: null, spec.loadBalancerClass: a}
    to NodePort as read: {spec.type: NodePort, spec.loadBalancerSourceRanges: null}
    to NodePort with news: {spec.type: NodePort, spec.loadBalancerClass: b, spec.allocateLoadBalancerNodePorts: false}
  update-status:
    address misspelt: {status.loadBalancer.ingress.0.ip: 192.0.2.03}
    address in capitals: {status.loadBalancer.ingress.0.ip: "2001:DB8::1"}
    address as host name: {status.loadBalancer.ingress.1.hostname: 192.0.2.3}

- name: stored earlier
  like: plain
  planted: true
  set: {spec.type: LoadBalancer, spec.clusterIP: 10.96.200.1, spec.clusterIPs: [10.96.200.1], spec.ports.0.nodePort: 32001, spec.ipFamilies: [IPv4], spec.ipFamilyPolicy: SingleStack}
  update:
    name starts with a digit: {old.metadata.name: 1web}
    cluster address misspelt: {old.spec.clusterIP: 10.96.200.01, old.spec.clusterIPs: [10.96.200.01]}
    external address misspelt: {old.spec.externalIPs: [192.0.2.01], spec.externalIPs: [192.0.2.2, 192.0.2.01]}
    external address out of reach: {old.spec.externalIPs: [127.0.0.1]}
    range misspelt: {old.spec.loadBalancerSourceRanges: [10.0.0.1/8]}
    range misspelt in spaces: {old.spec.loadBalancerSourceRanges: [" 10.0.0.1/8"]}
    annotated range misspelt: {old.metadata.annotations.(service.beta.kubernetes.io/load-balancer-source-ranges): 10.0.0.1/8}
    annotated ranges grow: {old.metadata.annotations.(service.beta.kubernetes.io/load-balancer-source-ranges): 10.0.0.1/8, metadata.annotations.(service.beta.kubernetes.io/load-balancer-source-ranges): "10.0.0.1/8,11.0.0.0/8"}
    two families stay: {old.spec.clusterIPs.1: "fd00::1", old.spec.ipFamilies.1: IPv6, old.spec.ipFamilyPolicy: PreferDualStack}
    two families become one: {old.spec.clusterIPs.1: "fd00::1", old.spec.ipFamilies.1: IPv6, old.spec.ipFamilyPolicy: PreferDualStack, spec.ipFamilyPolicy: SingleStack}
    second address goes alone: {old.spec.clusterIPs.1: "fd00::1", old.spec.ipFamilies.1: IPv6, old.spec.ipFamilyPolicy: PreferDualStack, spec.clusterIPs: [10.96.200.1]}
  update-status:
    address misspelt: {old.status: {loadBalancer: {ingress: [{ip: 192.0.2.03}]}}}
