anchors:
- &urls
  urls: {rules.0: {verbs: [get], nonResourceURLs: [/healthz]}}
  urls and resources: {rules.0.nonResourceURLs: [/healthz]}
  urls and names: {rules.0: {verbs: [get], nonResourceURLs: [/healthz], resourceNames: [a]}}
  empty rule: {rules: [{}]}
  empty rules: {rules: []}
- &subjects
  unknown kind without a name: {subjects.0: {kind: Robot}}
  account in the RBAC group: {subjects.0.apiGroup: rbac.authorization.k8s.io}
  user in a namespace: {subjects.1.namespace: a}
  group: {subjects.1: {kind: Group, name: "system:authenticated"}}
  role: {roleRef.kind: Role}
  role in path form: {roleRef.name: a/b}
  no subjects: {subjects: []}
bases:
- name: role
  object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: reader}
    rules: [{apiGroups: [apps], resources: [deployments], resourceNames: [web], verbs: [get]}]
  vary: {create: [rules], update: [rules]}
  create: *urls

- name: cluster role
  like: role
  set: {kind: ClusterRole}
  vary: {create: [rules], update: [rules.0.verbs]}
  create: *urls

- name: aggregated
  object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: reader}
    aggregationRule:
      clusterRoleSelectors:
      - {matchLabels: {team: a}, matchExpressions: [{key: tier, operator: In, values: [web]}]}
  vary: {create: [aggregationRule], update: [aggregationRule]}
  create:
    selects all: {aggregationRule.clusterRoleSelectors: [{}]}

- name: aggregated earlier
  like: aggregated
  planted: true
  update:
    bad key allows a bad value: {old.aggregationRule.clusterRoleSelectors.0.matchExpressions.0.key: a b, aggregationRule.clusterRoleSelectors.0.matchExpressions.0: {key: a, operator: In, values: [a b]}}
    bad value stays: {old.aggregationRule.clusterRoleSelectors.0.matchExpressions.0.values: ["a b"]}

- name: binding
  object:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: reader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
    subjects:
    - {kind: ServiceAccount, name: web, namespace: team}
    - {kind: User, name: someone, apiGroup: rbac.authorization.k8s.io}
  vary: {create: [roleRef, subjects], update: [roleRef, subjects.0]}
  create: *subjects

- name: cluster binding
  like: binding
  set: {kind: ClusterRoleBinding}
  vary: {create: [roleRef, subjects], update: [roleRef, subjects.0]}
  create: *subjects
