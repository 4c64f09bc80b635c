# minke explain http://shop.test/a/b?q=1 -H 'X: 1' precedence.yaml
# minke routes precedence.yaml
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: minke
  listeners:
  - name: http
    port: 80
    protocol: HTTP
    allowedRoutes:
      namespaces: {from: All}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: a, namespace: shop}
spec:
  parentRefs:
  - {name: edge, namespace: infra}
  hostnames: [shop.test]
  rules:
  - matches:
    - path: {type: PathPrefix, value: /a}
    backendRefs:
    - {name: prefix, port: 80}
  - matches:
    - path: {type: PathPrefix, value: /a}
      queryParams:
      - {name: q, value: '1'}
    backendRefs:
    - {name: query, port: 80}
  - matches:
    - path: {type: PathPrefix, value: /a}
      headers:
      - {name: x, value: '1'}
    backendRefs:
    - {name: header, port: 80}
  - matches:
    - path: {type: PathPrefix, value: /a}
      method: POST
    backendRefs:
    - {name: post, port: 80}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: b, namespace: shop}
spec:
  parentRefs:
  - {name: edge, namespace: infra}
  hostnames: ['*.test']
  rules:
  - matches:
    - path: {type: Exact, value: /a/b}
    backendRefs:
    - {name: wide, port: 80}
