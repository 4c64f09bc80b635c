# profiles: minke kubernetes ingress-nginx
# minke routes hostless.yaml
# minke explain http://a.test/x hostless.yaml
# minke explain http://b.test/healthz hostless.yaml
# minke diff hostless.yaml hostless.yaml --new-profile kubernetes
# minke status hostless.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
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
      - {path: /api, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
