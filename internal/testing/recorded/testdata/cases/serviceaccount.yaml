bases:
- name: full
  object:
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: web}
    automountServiceAccountToken: false
    secrets: [{name: token, namespace: other, kind: Secret}]
    imagePullSecrets: [{name: registry}]
  vary: {create: [automountServiceAccountToken, secrets, imagePullSecrets], update: [automountServiceAccountToken, secrets, imagePullSecrets]}
  create:
    mountable secrets: {metadata.annotations.(kubernetes.io/enforce-mountable-secrets): "true"}
    mountable secrets empty: {metadata.annotations.(kubernetes.io/enforce-mountable-secrets): ""}
  update:
    mountable secrets come: {metadata.annotations.(kubernetes.io/enforce-mountable-secrets): "true"}
    mountable secrets change: {old.metadata.annotations.(kubernetes.io/enforce-mountable-secrets): "true", metadata.annotations.(kubernetes.io/enforce-mountable-secrets): "false"}
