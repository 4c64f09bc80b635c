# minke explain https://db.test/ streams.yaml
# minke routes streams.yaml
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: minke
  listeners:
  - name: tls
    port: 443
    protocol: TLS
    allowedRoutes:
      namespaces: {from: All}
    tls: {mode: Passthrough}
  - name: tcp
    port: 5432
    protocol: TCP
    allowedRoutes:
      namespaces: {from: All}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: a, namespace: shop}
spec:
  parentRefs:
  - {name: edge, namespace: infra}
  hostnames: ['*.test']
  rules:
  - backendRefs:
    - {name: old, port: 80}
    - {name: new, port: 80, weight: 2}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: b, namespace: shop}
spec:
  parentRefs:
  - {name: edge, namespace: infra}
  rules:
  - backendRefs:
    - {name: db, port: 80}
