# A Gateway that uses every part of the artifact's section of details.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec:
  gatewayClassName: minke
  tls:
    backend: {clientCertificateRef: {name: edge-client}}
    frontend:
      default:
        validation:
          mode: AllowInsecureFallback
          caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]
  listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: https, port: 443, protocol: HTTPS, hostname: shop.example.com, tls: {certificateRefs: [{name: shop}]}}
    - {name: tls, port: 443, protocol: TLS, hostname: "*.db.example.com", tls: {mode: Passthrough}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, namespace: shop, creationTimestamp: "2025-01-01T00:00:00Z"}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example.com]
  rules:
    - matches: [{path: {type: RegularExpression, value: "/products/[0-9]+/reviews"}}]
      backendRefs: [{name: reviews, port: 80}]
    - matches:
        - path: {value: /api}
          method: POST
          headers: [{name: X-Beta, value: "1"}]
          queryParams: [{name: id, type: RegularExpression, value: "[0-9]+"}]
      timeouts: {request: 10s, backendRequest: 2s}
      filters:
        - type: URLRewrite
          urlRewrite: {hostname: api.internal, path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}
        - type: RequestHeaderModifier
          requestHeaderModifier: {set: [{name: X-Edge, value: shop}], remove: [X-User]}
        - type: RequestMirror
          requestMirror: {backendRef: {name: shadow, port: 80}, percent: 10}
        - type: CORS
          cors: {allowOrigins: ["https://*.example.com"], allowMethods: [POST], allowCredentials: true, maxAge: 60}
      backendRefs:
        - {name: api, port: 443, weight: 9}
        - name: next
          port: 80
          filters:
            - type: ResponseHeaderModifier
              responseHeaderModifier: {add: [{name: X-Version, value: next}]}
    - matches: [{path: {type: Exact, value: /old}}]
      filters:
        - type: RequestRedirect
          requestRedirect: {scheme: https, statusCode: 301, path: {type: ReplaceFullPath, replaceFullPath: /new}}
    - matches: [{path: {value: /closed}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: db, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  hostnames: [orders.db.example.com]
  rules:
    - backendRefs: [{name: db, port: 5432, weight: 3}, {name: db-next, port: 5432}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: api, namespace: shop}
spec:
  targetRefs: [{group: "", kind: Service, name: api}]
  validation:
    hostname: api.internal
    subjectAltNames: [{type: Hostname, hostname: api.shop.internal}]
    caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ca, namespace: shop}
data:
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIBfzCCASWgAwIBAgIUQk0VHHlIHHpkjeVxLGTXW5O2T6QwCgYIKoZIzj0EAwIw
    FDESMBAGA1UEAwwJc2FtcGxlLWNhMCAXDTI2MTIzMTA2MTAwOFoYDzIxMjYxMjA3
    MDYxMDA4WjAUMRIwEAYDVQQDDAlzYW1wbGUtY2EwWTATBgcqhkjOPQIBBggqhkjO
    PQMBBwNCAASXG5wvl0Uksv1G/aP6uvMejn0T5SNXLKL7UZTcrHQcobsKWgM6S4vb
    3ERllr4fpfPnSePstCRcRqqmzHdwBVRoo1MwUTAdBgNVHQ4EFgQUpOTzsVfNplnt
    t+qlY4rCHHXiks0wHwYDVR0jBBgwFoAUpOTzsVfNplntt+qlY4rCHHXiks0wDwYD
    VR0TAQH/BAUwAwEB/zAKBggqhkjOPQQDAgNIADBFAiBVI9cp+XEhF8fehnAa9bsA
    NfsMsLnM7X2dRw95hqw9jwIhAIw2MwMEQc9vI+AaTejrC8hRPJXslneUv7X5fixP
    GxYy
    -----END CERTIFICATE-----
