# profiles: minke kubernetes ingress-nginx
# minke routes namespace-order.yaml
# minke explain http://a.test/api namespace-order.yaml
# minke diff namespace-order.yaml namespace-order.yaml --new-profile kubernetes
# minke status namespace-order.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  namespace: x
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  namespace: y
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
