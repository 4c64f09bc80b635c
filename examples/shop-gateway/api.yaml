apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: api
  namespace: shop
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [shop.example.com]
  rules:
    - matches:
        - path: {value: /api}
      backendRefs:
        - {name: api, port: 8000, weight: 90}
        - {name: api-next, port: 8000, weight: 10}
    - matches:
        - path: {value: /api}
          headers: [{name: X-Canary, value: always}]
      backendRefs: [{name: api-next, port: 8000}]
