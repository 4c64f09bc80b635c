# profiles: minke kubernetes ingress-nginx
# minke routes name-order.yaml
# minke explain http://a.test/api/v2 name-order.yaml
# minke diff name-order.yaml name-order.yaml --new-profile kubernetes
# minke status name-order.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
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
  name: b
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api/v2, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
