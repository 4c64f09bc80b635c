apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kongservices.k8s.cdiscount.com
spec:
  group: k8s.cdiscount.com
  scope: Namespaced
  names:
    kind: KongService
    listKind: KongServiceList
    plural: kongservices
    singular: kongservice
    shortNames:
    - kgs
    categories:
    - minke
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Service
      type: string
      jsonPath: .spec.serviceName
    - name: Status
      type: string
      jsonPath: .status.kongStatus
    - name: URL
      type: string
      jsonPath: .status.url
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: A backend for KongRoutes, with its retries and timeouts.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - serviceName
            properties:
              serviceName:
                description: A Service in the same namespace. Its only port is used, else the one named
                  http, else the first.
                type: string
                maxLength: 63
                pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
              path:
                description: Put before the path that is sent to the backend.
                type: string
                default: /
                pattern: ^(/([A-Za-z0-9._~-]|%[0-9A-Fa-f]{2})+)*/?$
              retries:
                description: Further tries after a failure to proxy.
                type: integer
                format: int32
                minimum: 0
                maximum: 32767
                default: 5
              connectTimeout:
                description: Milliseconds to connect.
                type: integer
                format: int32
                minimum: 0
                maximum: 2147483646
                default: 60000
              writeTimeout:
                description: Milliseconds between two writes.
                type: integer
                format: int32
                minimum: 0
                maximum: 2147483646
                default: 60000
              readTimeout:
                description: Milliseconds between two reads.
                type: integer
                format: int32
                minimum: 0
                maximum: 2147483646
                default: 60000
          status:
            type: object
            properties:
              kongStatus:
                description: Registered when the object is in the routing table.
                type: string
                enum:
                - Registered
                - Unregistered
              kongId:
                description: A UUID that is the same for the same kind, namespace and name.
                type: string
              url:
                description: Host, port and path.
                type: string
              createdAt:
                description: Milliseconds since 1970.
                type: integer
                format: int64
              updatedAt:
                description: When the compiled result last changed, in milliseconds since 1970.
                type: integer
                format: int64
