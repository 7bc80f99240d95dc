bases:
- name: full
  object:
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata: {name: web, labels: {kubernetes.io/service-name: web}}
    addressType: IPv4
    endpoints:
    - addresses: [10.1.2.3]
      conditions: {ready: true}
      hostname: web-0
      nodeName: node-1
      zone: a
      targetRef: {kind: Pod, name: web-0}
      hints: {forZones: [{name: a}]}
    ports:
    - {name: http, port: 80, protocol: TCP, appProtocol: http}
  vary: {create: [addressType, endpoints, ports], update: [addressType, endpoints, ports, metadata.labels]}
  create:
    empty lists: {endpoints: [], ports: []}
    most endpoints: {endpoints: {$times: 1000, $of: {addresses: [10.1.2.3]}}}
    too many endpoints: {endpoints: {$times: 1001, $of: {addresses: [10.1.2.3]}}}
    too many endpoints, two bad: {endpoints: {$times: 1001, $of: {addresses: [10.1.2.3]}}, endpoints.0: {addresses: []}, endpoints.1: {addresses: [nonsense]}}
    most addresses: {endpoints.0.addresses: {$times: 100, $of: 10.1.2.$i}}
    too many addresses: {endpoints.0.addresses: {$times: 101, $of: 10.1.2.$i}}
    too many addresses, one bad: {endpoints.0.addresses: {$times: 101, $of: 10.1.2.$i}, endpoints.0.hostname: A}
    more ports than documented: {ports: {$times: 101, $of: {name: p$i}}}
    too many ports: {ports: {$times: 20001, $of: {}}}
    most zones: {endpoints.0.hints.forZones: {$times: 8, $of: {name: z$i}}}
    too many zones: {endpoints.0.hints.forZones: {$times: 9, $of: {name: z}}}
    two ports without a name: {ports: [{port: 1}, {port: 2}]}
    out of reach: {endpoints.0.addresses: [127.0.0.1, 0.0.0.0, 169.254.1.1, 224.0.0.1]}
    leading zeros: {endpoints.0.addresses: [10.1.2.03]}
    mapped: {endpoints.0.addresses: ["::ffff:10.1.2.3"]}
    leading zeros from the controller: {endpoints.0.addresses: [10.1.2.03], metadata.labels.(endpointslice.kubernetes.io/managed-by): endpointslice-controller.k8s.io}
    leading zeros from the mirror: {endpoints.0.addresses: [10.1.2.03], metadata.labels.(endpointslice.kubernetes.io/managed-by): endpointslicemirroring-controller.k8s.io}
    IPv6 among IPv4: {endpoints.0.addresses: ["2001:db8::1"]}
    IPv4 among IPv6: {addressType: IPv6}
    IPv6: {addressType: IPv6, endpoints.0.addresses: ["2001:db8::1"]}
    IPv6 in capitals: {addressType: IPv6, endpoints.0.addresses: ["2001:DB8::1"]}
    IPv6 with zeros: {addressType: IPv6, endpoints.0.addresses: ["2001:0db8::1"]}
    IPv6 mapped: {addressType: IPv6, endpoints.0.addresses: ["::ffff:10.1.2.3"]}
    IPv6 out of reach: {addressType: IPv6, endpoints.0.addresses: ["::1", "::", "fe80::1", "ff02::1"]}
    names: {addressType: FQDN, endpoints.0.addresses: [db.example.com, example.com., 10.1.2.03]}
    bad names: {addressType: FQDN, endpoints.0.addresses: [db, "", Example.com, <a*64>.com]}
    topology is dropped: {endpoints.0.deprecatedTopology: {kubernetes.io/hostname: node-2, "bad key": a}}
  update:
    annotation: {metadata.annotations: {a: b}}
    to IPv6: {addressType: IPv6, endpoints.0.addresses: ["2001:db8::1"]}
    names stay: {old.addressType: FQDN, old.endpoints.0.addresses: [db.example.com]}
    empty list again: {old.ports: []}

- name: stored earlier
  like: full
  planted: true
  update:
    leading zeros stay: {old.endpoints.0.addresses: [10.1.2.03], ports.0.port: 81}
    leading zeros beside a change: {old.endpoints.0.addresses: [10.1.2.03], endpoints.0.zone: b}
    out of reach stays: {old.endpoints.0.addresses: [127.0.0.1]}
    topology stays: {old.endpoints.0.deprecatedTopology: {a: b}}
    topology goes with a change: {old.endpoints.0.deprecatedTopology: {kubernetes.io/hostname: node-2}, old.endpoints.0.nodeName: null, endpoints.0.zone: b}
