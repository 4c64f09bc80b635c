# profiles: minke kubernetes ingress-nginx
# minke routes catch-all-default.yaml
# minke explain http://a.test/x catch-all-default.yaml
# minke explain http://b.test/ catch-all-default.yaml
# minke diff catch-all-default.yaml catch-all-default.yaml --new-profile kubernetes
# minke status catch-all-default.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  defaultBackend: {service: {name: one, port: {number: 80}}}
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
