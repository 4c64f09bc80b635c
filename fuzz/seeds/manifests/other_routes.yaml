apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: edge
  listeners:
  - name: http
    port: 80
    protocol: HTTP
    allowedRoutes:
      kinds:
      - {group: gateway.networking.k8s.io, kind: HTTPRoute}
      namespaces:
        from: Selector
        selector:
          matchLabels: {team: shop}
          matchExpressions:
          - key: tier
            operator: In
            values: [web]
  - {name: other, port: 80, protocol: HTTP, hostname: a.example.com}
  - name: https
    port: 443
    protocol: HTTPS
    hostname: '*.example.com'
    tls:
      mode: Terminate
      certificateRefs:
      - {group: '', kind: Secret, name: cert, namespace: infra}
  - name: managed
    port: 8443
    protocol: HTTPS
    tls:
      options: {example.com/certificate: a}
  - name: tls
    port: 443
    protocol: TLS
    tls: {mode: Passthrough}
  - {name: tcp, port: 5432, protocol: TCP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: a}
spec:
  parentRefs:
  - {name: edge, sectionName: http}
  - {name: edge, sectionName: https, port: 443, kind: Gateway, group: gateway.networking.k8s.io}
  - {name: edge, namespace: infra}
  hostnames: [a.example.com]
  rules:
  - name: cart
    matches:
    - method: {service: shop.v1.Cart, method: Add}
      headers:
      - {name: A, value: a}
    - method: {type: RegularExpression, service: shop.*}
    filters:
    - type: RequestHeaderModifier
      requestHeaderModifier:
        set:
        - {name: A, value: a}
        - {name: B, value: b}
        add:
        - {name: C, value: c}
        remove: [D, E]
    backendRefs:
    - name: cart
      port: 80
      filters:
      - type: RequestMirror
        requestMirror:
          backendRef: {name: a, port: 80}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: b}
spec:
  parentRefs:
  - {name: edge}
  hostnames: [a.example.com, '*.example.org']
  rules:
  - name: all
    backendRefs:
    - {name: db, port: 5432, weight: 2}
    - {name: b, kind: Pool}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: c}
spec:
  parentRefs:
  - {name: edge}
  rules:
  - name: all
    backendRefs:
    - {name: db, port: 5432, weight: 2}
    - {name: b, kind: Pool}
