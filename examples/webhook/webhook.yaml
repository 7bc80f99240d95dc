apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kuberules
webhooks:
  - name: kuberules.example.com
    admissionReviewVersions: [v1]
    clientConfig:
      # The certificate must be for kuberules.kuberules.svc.
      service: {namespace: kuberules, name: kuberules, port: 8443, path: /validate}
      caBundle: "" # base64 of the PEM certificate that signed it
    sideEffects: None
    timeoutSeconds: 5
    # With Fail, no Endpoints can be written while the webhook is down.
    failurePolicy: Ignore
    # A newer version of a kind is converted to the one that is listed below.
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, kuberules]}
    # DELETE and statefulsets/scale are always allowed, so they are not worth a call.
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [endpoints]
        operations: [CREATE, UPDATE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets, statefulsets/status]
        operations: [CREATE, UPDATE]
      - apiGroups: [flowcontrol.apiserver.k8s.io]
        apiVersions: [v1]
        resources: [flowschemas, flowschemas/status]
        operations: [CREATE, UPDATE]
