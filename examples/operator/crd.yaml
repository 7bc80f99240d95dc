apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Database, plural: databases}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns:
    - {name: Stage, type: string, jsonPath: .status.stage}
    - {name: Message, type: string, jsonPath: .status.message}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [image, replicas, storage]
            properties:
              image: {type: string, minLength: 1}
              replicas: {type: integer, minimum: 0, maximum: 100}
              storage: {type: string, pattern: '^[1-9][0-9]{0,5}(Mi|Gi|Ti)$'}
          status:
            type: object
            properties:
              stage: {type: string}
              message: {type: string}
