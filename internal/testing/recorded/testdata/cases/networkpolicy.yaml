bases:
- name: full
  object:
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: web}
    spec:
      podSelector: {matchLabels: {app: web}}
      policyTypes: [Ingress, Egress]
      ingress:
      - ports: [{protocol: TCP, port: http}]
        from:
        - podSelector: {matchExpressions: [{key: app, operator: In, values: [api]}]}
          namespaceSelector: {matchLabels: {team: a}}
      egress:
      - ports: [{protocol: UDP, port: 53, endPort: 54}]
        to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
  vary: {create: [spec], update: [spec.podSelector, spec.policyTypes, spec.egress]}
  create:
    types without egress: {spec.policyTypes: null, spec.egress: []}
    types with only egress: {spec.policyTypes: null, spec.ingress: null}
    one type twice: {spec.policyTypes: [Ingress, Ingress]}
    three bad types: {spec.policyTypes: [a, b, c]}
    empty rules: {spec.ingress: [{}], spec.egress: [{ports: [{}], to: []}]}
    empty selectors: {spec.ingress.0.from: [{podSelector: {}}, {namespaceSelector: {}}]}
    range of one port: {spec.egress.0.ports.0.endPort: 53}
    range backwards: {spec.egress.0.ports.0.endPort: 52}
    range to the highest: {spec.egress.0.ports.0.endPort: 65535}
    range from a name: {spec.ingress.0.ports.0.endPort: 80}
    port in quotes: {spec.ingress.0.ports.0.port: "80"}
    block and selector: {spec.egress.0.to.0.podSelector: {}}
    everything: {spec.egress.0.to.0.ipBlock.cidr: 0.0.0.0/0}
    address without a mask: {spec.egress.0.to.0.ipBlock.cidr: 10.0.0.1}
    host bits: {spec.egress.0.to.0.ipBlock: {cidr: 10.0.0.1/8, except: [10.1.0.1/16]}}
    host bits and a bad exception: {spec.egress.0.to.0.ipBlock: {cidr: 10.0.0.1/8, except: [11.0.0.0/16]}}
    leading zeros: {spec.egress.0.to.0.ipBlock: {cidr: 010.0.0.0/8, except: [10.1.0.0/016]}}
    mapped block: {spec.egress.0.to.0.ipBlock.cidr: "::ffff:10.0.0.0/104"}
    mapped exception: {spec.egress.0.to.0.ipBlock.except: ["::ffff:10.0.0.0/104"]}
    IPv6: {spec.egress.0.to.0.ipBlock: {cidr: "2001:db8::/32", except: ["2001:DB8:1::/48"]}}
    exceptions outside: {spec.egress.0.to.0.ipBlock.except: [10.0.0.0/8, 10.0.0.0/7, 11.0.0.0/16, "2001:db8::/64"]}
  update:
    nothing: {}
    empty list again: {old.spec.ingress: []}
    bad value: {spec.ingress.0.from.0.podSelector.matchExpressions.0.values: ["a b"]}

- name: stored earlier
  like: full
  planted: true
  update:
    host bits stay: {old.spec.egress.0.to.0.ipBlock: {cidr: 10.0.0.1/8, except: [10.1.0.1/16]}}
    host bits move: {old.spec.egress.0.to.0.ipBlock.cidr: 10.0.0.1/8, spec.ingress.0.from: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.1/8]}}]}
    bad value of a peer: {old.spec.ingress.0.from.0.podSelector.matchExpressions.0.values: ["a b"]}
    bad value allows another: {old.spec.podSelector: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}, spec.ingress.0.from.0.podSelector.matchExpressions.0.values: ["c d"]}
