# minke explain http://shop.test/old/x filters.yaml
# minke explain http://shop.test/moved?q=1 filters.yaml
# minke explain -X OPTIONS http://shop.test/old -H 'Origin: https://a.test' -H 'Access-Control-Request-Method: PUT' filters.yaml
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
    - path: {type: PathPrefix, value: /old}
    filters:
    - type: URLRewrite
      urlRewrite:
        hostname: inner
        path: {type: ReplacePrefixMatch, replacePrefixMatch: /new/}
    - type: RequestMirror
      requestMirror:
        backendRef: {name: copy, port: 80}
        percent: 10
    - type: CORS
      cors:
        allowOrigins: ['https://*.test']
        allowMethods: ['*']
    timeouts: {request: 1m30s}
    backendRefs:
    - {name: web, port: 80}
    - {name: db, namespace: data, port: 80, weight: 3}
  - matches:
    - path: {type: PathPrefix, value: /moved}
    filters:
    - type: RequestRedirect
      requestRedirect: {scheme: https, port: 8443}
