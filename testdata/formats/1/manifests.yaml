---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: api
  namespace: shop
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /api
            pathType: Prefix
            backend:
              service: {name: api, port: {number: 8000}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: invoices
  namespace: billing
spec:
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /api/billing
            pathType: Prefix
            backend:
              service: {name: invoices, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: storefront
  namespace: shop
spec:
  defaultBackend:
    service: {name: web, port: {number: 80}}
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /products/[0-9]+/reviews
            pathType: ImplementationSpecific
            backend:
              service: {name: reviews, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tenants
  namespace: shop
  annotations: {minke.org/priority: "1"}
spec:
  tls: [{hosts: ["*.example.com"], secretName: wildcard}]
  rules:
    - host: "*.example.com"
      http:
        paths:
          - {path: /login, pathType: Exact, backend: {service: {name: web, port: {number: 80}}}}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata: {name: orders, namespace: shop}
spec: {serviceName: api, path: /v2, retries: 2}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata: {name: orders, namespace: shop}
spec: {kongServiceName: orders, hosts: ["api.*"], paths: [/orders], methods: [POST]}
---
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata: {name: db, namespace: shop}
spec: {type: network, host: db.example.org, tlsMode: Passthrough}
