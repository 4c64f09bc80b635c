apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: storefront
  namespace: shop
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [shop.example.com]
  rules:
    - matches:
        - path: {type: RegularExpression, value: "/products/[0-9]+/reviews"}
      backendRefs: [{name: reviews, port: 80}]
    - backendRefs: [{name: web, port: 80}]
