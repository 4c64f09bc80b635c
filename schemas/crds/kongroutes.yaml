apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kongroutes.k8s.cdiscount.com
spec:
  group: k8s.cdiscount.com
  scope: Namespaced
  names:
    kind: KongRoute
    listKind: KongRouteList
    plural: kongroutes
    singular: kongroute
    shortNames:
    - kgr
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
      jsonPath: .spec.kongServiceName
    - name: Hosts
      type: string
      jsonPath: .spec.hosts
    - name: Paths
      type: string
      jsonPath: .spec.paths
    - name: Status
      type: string
      jsonPath: .status.kongStatus
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Sends requests to a KongService by host, path and method.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - kongServiceName
            - hosts
            - paths
            properties:
              kongServiceName:
                description: A KongService in the same namespace.
                type: string
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              hosts:
                description: Each may have a * as its whole first or last label.
                type: array
                minItems: 1
                items:
                  type: string
                  pattern: ^(\*\.[A-Za-z0-9.-]+|[A-Za-z0-9.-]+(\.\*)?)$
              paths:
                description: A string prefix if it holds only letters, digits and . - _ ~ / %, else a
                  regex.
                type: array
                minItems: 1
                items:
                  type: string
                  pattern: ^(/|(/[^/]+)+/?)$
              protocols:
                description: A plain request to a route without http gets 426.
                type: array
                minItems: 1
                default:
                - http
                - https
                items:
                  type: string
                  enum:
                  - http
                  - https
              methods:
                description: An empty list takes every method.
                type: array
                default:
                - GET
                items:
                  type: string
                  pattern: ^[A-Z]+$
              stripPath:
                description: Remove the part of the path that matched.
                type: boolean
                default: true
              preserveHost:
                description: Send the client's Host header to the backend.
                type: boolean
                default: false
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
              serviceIdRef:
                description: The kongId of the route's KongService.
                type: string
