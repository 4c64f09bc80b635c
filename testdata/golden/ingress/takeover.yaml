# profiles: minke kubernetes ingress-nginx
# minke routes takeover.yaml
# minke explain http://a.test/shop/admin takeover.yaml
# minke diff takeover.yaml takeover.yaml --new-profile kubernetes
# minke status takeover.yaml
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
      - {path: '/.*/admin', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: b
  namespace: y
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /shop, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
