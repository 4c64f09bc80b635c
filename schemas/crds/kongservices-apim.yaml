apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kongservices.apim.cdiscount.com
spec:
  group: apim.cdiscount.com
  scope: Namespaced
  names:
    kind: KongService
    listKind: KongServiceList
    plural: kongservices
    singular: kongservice
    categories:
    - minke
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Host
      type: string
      jsonPath: .spec.host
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
        description: A backend for KongRoutes, given by host and port.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - host
            properties:
              protocol:
                description: minke speaks no TLS to backends.
                type: string
                enum:
                - http
              host:
                description: A DNS name or an IP address.
                type: string
                minLength: 1
              port:
                description: The port on that host.
                type: integer
                format: int32
                minimum: 0
                maximum: 65535
                default: 80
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
