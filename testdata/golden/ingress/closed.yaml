# profiles: minke kubernetes ingress-nginx
# minke routes closed.yaml --skip-invalid
# minke explain http://a.test/a closed.yaml --skip-invalid
# minke diff closed.yaml closed.yaml --new-profile kubernetes --skip-invalid
# minke status closed.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    minke.org/priority: high
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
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
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
