apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ingresspoints.minke.org
spec:
  group: minke.org
  scope: Namespaced
  names:
    kind: IngressPoint
    listKind: IngressPointList
    plural: ingresspoints
    singular: ingresspoint
    categories:
    - minke
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Type
      type: string
      jsonPath: .spec.type
    - name: Host
      type: string
      jsonPath: .spec.host
    - name: TLS
      type: string
      jsonPath: .spec.tlsMode
    - name: Address
      type: string
      jsonPath: .status.address
    - name: Stream-IP
      type: string
      jsonPath: .status.loadBalancer.ingress[0].ip
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Routes HTTP requests by host and path, or relays a TCP or TLS stream.
        type: object
        required:
        - spec
        properties:
          spec:
            type: object
            x-kubernetes-validations:
            - rule: (has(self.type) && self.type in ['network', 'l4']) != has(self.pathMap)
              message: type l7 needs a pathMap, and type network has none
            - rule: (has(self.type) && self.type in ['network', 'l4']) || !(has(self.service) || has(self.port))
              message: service and port need type network
            - rule: '!(has(self.type) && self.type in [''network'', ''l4'']) || (has(self.tlsMode) ? has(self.host)
                : has(self.port) && !has(self.secret))'
              message: type network needs a tlsMode and a host, or else a port and no secret
            - rule: '!has(self.tlsMode) || (self.tlsMode == ''Termination'' ? has(self.secret) : (has(self.type)
                && self.type in [''network'', ''l4'']) && !has(self.secret))'
              message: Termination needs a secret; Passthrough takes none, and needs type network
            properties:
              type:
                description: l7 and application route requests. network and l4 relay a stream.
                type: string
                enum:
                - l7
                - application
                - network
                - l4
                default: l7
              host:
                description: The name by which clients ask for the certificate or the stream.
                type: string
                maxLength: 253
                pattern: ^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              tlsMode:
                description: Whether minke decrypts the connection or relays it untouched.
                type: string
                enum:
                - Termination
                - Passthrough
              secret:
                description: A Secret with the certificate and key for host and the hosts of pathMap.
                type: string
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              claim:
                description: The Claim whose gateway serves this object.
                type: string
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              ingressClassName:
                description: The class, as for an Ingress.
                type: string
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              pathMap:
                description: For each host, its paths, which are tried in the order written.
                type: object
                minProperties: 1
                additionalProperties:
                  type: array
                  minItems: 1
                  items:
                    type: object
                    required:
                    - url
                    - service
                    properties:
                      url:
                        description: A regex, anchored at the start. A final /* means this path and all
                          below it.
                        type: string
                        pattern: ^/
                      service:
                        description: The backend.
                        type: object
                        required:
                        - name
                        properties:
                          name:
                            type: string
                            maxLength: 63
                            pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                          namespace:
                            description: The IngressPoint's own when absent.
                            type: string
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          port:
                            description: The port's number or name.
                            x-kubernetes-int-or-string: true
              service:
                description: A stream's backend. When absent, the Service with the IngressPoint's name.
                type: object
                required:
                - name
                properties:
                  name:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                  namespace:
                    description: The IngressPoint's own when absent.
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  port:
                    description: The port's number or name.
                    x-kubernetes-int-or-string: true
              port:
                description: The port on which a stream without TLS is taken.
                type: integer
                format: int32
                minimum: 1
                maximum: 65535
          status:
            type: object
            properties:
              address:
                description: The gateway's address.
                type: string
              loadBalancer:
                description: The gateway's address, for type network.
                type: object
                properties:
                  ingress:
                    type: array
                    items:
                      type: object
                      properties:
                        ip:
                          type: string
                        hostname:
                          type: string
