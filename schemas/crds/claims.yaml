apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: claims.minke.org
spec:
  group: minke.org
  scope: Cluster
  names:
    kind: Claim
    listKind: ClaimList
    plural: claims
    singular: claim
    categories:
    - minke
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Class
      type: string
      jsonPath: .spec.class
    - name: Address
      type: string
      jsonPath: .spec.address
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Stands for one gateway.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - class
            - address
            properties:
              class:
                description: The class of the objects that join this claim.
                type: string
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              address:
                description: An IP address, perhaps with a port.
                type: string
                pattern: ^[0-9A-Fa-f.:\[\]]+$
          status:
            type: object
            properties:
              address:
                description: The gateway's address.
                type: string
