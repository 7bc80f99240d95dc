# What differs between kinds in the rules for metadata.
anchors:
- &create
  name with a dot: {metadata.name: a.b}
  name with a colon: {metadata.name: "system:A b"}
  name with a slash: {metadata.name: a/b}
  name starts with a digit: {metadata.name: 1a}
  name of 64 letters: {metadata.name: <a*64>}
  name of 254 letters: {metadata.name: <a*254>}
  no name: {metadata.name: null}
  generated name: {metadata.name: null, metadata.generateName: a-}
  generated from a dot: {metadata.name: null, metadata.generateName: .}
  generation: {metadata.generation: 5}
  negative generation: {metadata.generation: -1}
  finalizer without a domain: {metadata.finalizers: [keep]}
- &update
  label: {metadata.labels.a: b}
  bad label: {metadata.labels.a: "b c"}
  bad generateName: {metadata.generateName: A_}
  finalizer without a domain: {metadata.finalizers: [keep]}
bases:
- name: Service
  object: {apiVersion: v1, kind: Service, metadata: {name: sample}, spec: {ports: [{port: 80}]}}
  create: *create
  update: *update
  update-status: *update
- name: EndpointSlice
  object: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: sample}, addressType: IPv4}
  create: *create
  update: *update
- name: PriorityLevelConfiguration
  object: {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: sample}, spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
  create: *create
  update: *update
  update-status: *update
- name: Ingress
  object: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: sample}, spec: {rules: [{}]}}
  create: *create
  update: *update
  update-status: *update
- name: NetworkPolicy
  object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: sample}}
  create: *create
  update: *update
- name: ConfigMap
  object: {apiVersion: v1, kind: ConfigMap, metadata: {name: sample}}
  create: *create
  update: *update
- name: Secret
  object: {apiVersion: v1, kind: Secret, metadata: {name: sample}}
  create: *create
  update: *update
- name: ServiceAccount
  object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: sample}}
  create: *create
  update: *update
- name: Namespace
  object: {apiVersion: v1, kind: Namespace, metadata: {name: sample}}
  create: *create
  update: *update
  update-status: *update
- name: Role
  object: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: sample}}
  create: *create
  update: *update
- name: ClusterRole
  object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: sample}}
  create: *create
  update: *update
- name: RoleBinding
  object: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: sample}, roleRef: {kind: ClusterRole, name: a}}
  create: *create
  update: *update
- name: ClusterRoleBinding
  object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: sample}, roleRef: {kind: ClusterRole, name: a}}
  create: *create
  update: *update
