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
