apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: edge
  listeners:
  - {name: http, port: 80, protocol: HTTP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: a}
spec:
  parentRefs:
  - {name: edge, sectionName: http}
  - {name: edge, sectionName: https, port: 443, kind: Gateway, group: gateway.networking.k8s.io}
  - {name: edge, namespace: infra}
  hostnames: [a.example.com, '*.example.org']
  rules:
  - name: api
    matches:
    - path: {type: Exact, value: /a%20b}
      method: GET
      headers:
      - {name: A, value: a}
      - {name: B, value: b, type: Exact}
    - path: {type: RegularExpression, value: /a+}
      queryParams:
      - {name: q, value: a, type: RegularExpression}
    backendRefs:
    - {name: web, port: 80, weight: 1, namespace: shop, group: '', kind: Service}
    timeouts: {request: 1m30s, backendRequest: 90000ms}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: b}
spec:
  rules:
  - matches:
    - path: {type: PathPrefix, value: /old}
    filters:
    - type: RequestRedirect
      requestRedirect:
        scheme: https
        hostname: a.example.com
        port: 443
        statusCode: 301
        path: {type: ReplacePrefixMatch, replacePrefixMatch: /new}
  - matches:
    - path: {value: /a}
    backendRefs:
    - name: web
      port: 80
      filters:
      - type: URLRewrite
        urlRewrite:
          path: {type: ReplacePrefixMatch, replacePrefixMatch: /}
  - filters:
    - type: URLRewrite
      urlRewrite:
        hostname: b
        path: {type: ReplaceFullPath, replaceFullPath: /b}
  parentRefs:
  - {name: edge}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: c}
spec:
  rules:
  - filters:
    - type: RequestHeaderModifier
      requestHeaderModifier:
        set:
        - {name: A, value: a}
        - {name: B, value: b}
        add:
        - {name: C, value: c}
        remove: [D, E]
    - type: ResponseHeaderModifier
      responseHeaderModifier:
        remove: [A]
    - type: RequestMirror
      requestMirror:
        backendRef: {name: a, port: 80}
        percent: 10
    - type: RequestMirror
      requestMirror:
        backendRef: {name: b, port: 80}
        fraction: {numerator: 101, denominator: 1000}
    - type: ExtensionRef
      extensionRef: {group: example.com, kind: Auth, name: a}
    - type: CORS
      cors:
        allowOrigins: ['https://*.example.com:8443', 'http://a']
        allowMethods: [GET, PUT]
        allowHeaders: ['*']
        exposeHeaders: [A, B]
        allowCredentials: true
        maxAge: 60
  parentRefs:
  - {name: edge}
