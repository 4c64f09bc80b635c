apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: edge}
spec:
  controllerName: example.com/gateway
  description: a
  parametersRef: {group: example.com, kind: Config, name: a, namespace: infra}
---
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
kind: Gateway
metadata: {name: other}
spec:
  gatewayClassName: edge
  listeners:
  - {name: http, port: 80, protocol: example.com/quic}
  addresses:
  - {value: 192.0.2.1}
  - {type: IPAddress, value: '2001:db8::1'}
  - {type: Hostname, value: a.example.com}
  - {type: example.com/pool, value: a}
  allowedListeners:
    namespaces: {from: Same}
  infrastructure:
    labels: {example.com/a: b}
    annotations: {a: b}
    parametersRef: {group: '', kind: ConfigMap, name: ca}
  tls:
    backend:
      clientCertificateRef: {name: client}
    frontend:
      default:
        validation:
          mode: AllowValidOnly
          caCertificateRefs:
          - {group: '', kind: ConfigMap, name: ca}
      perPort:
      - port: 443
        tls: {}
      - port: 80
        tls:
          validation:
            caCertificateRefs:
            - {group: '', kind: ConfigMap, name: ca}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: more}
spec:
  parentRef: {name: edge, namespace: infra, kind: Gateway}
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
kind: ReferenceGrant
metadata: {name: grant}
spec:
  from:
  - {group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}
  to:
  - {group: '', kind: Service, name: web}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: policy}
spec:
  targetRefs:
  - {group: '', kind: Service, name: web, sectionName: a}
  - {group: '', kind: Service, name: web, sectionName: b}
  validation:
    hostname: web.example.com
    caCertificateRefs:
    - {group: '', kind: ConfigMap, name: ca}
    subjectAltNames:
    - {type: Hostname, hostname: '*.example.com'}
    - {type: URI, uri: 'spiffe://example.com/web'}
  options: {example.com/a: b}
