apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kongroutes.apim.cdiscount.com
spec:
  group: apim.cdiscount.com
  scope: Namespaced
  names:
    kind: KongRoute
    listKind: KongRouteList
    plural: kongroutes
    singular: kongroute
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
      jsonPath: .spec.service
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
        description: Sends requests to a KongService by host, path or method.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            required:
            - service
            x-kubernetes-validations:
            - rule: has(self.hosts) || has(self.paths) || has(self.methods)
              message: a KongRoute needs hosts, paths or methods
            properties:
              service:
                description: A KongService in the same namespace.
                type: string
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              hosts:
                description: Each may have a * as its whole first or last label.
                type: array
                items:
                  type: string
                  pattern: ^(\*\.[A-Za-z0-9.-]+|[A-Za-z0-9.-]+(\.\*)?)$
              paths:
                description: A string prefix if it holds only letters, digits and . - _ ~ / %, else a
                  regex.
                type: array
                items:
                  type: string
                  pattern: ^(/|(/[^/]+)+/?)$
              protocols:
                description: A plain request to a route without http gets 426.
                type: array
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
              serviceRefId:
                description: Another name for serviceIdRef.
                type: string
