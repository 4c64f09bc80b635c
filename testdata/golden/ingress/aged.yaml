# profiles: minke kubernetes ingress-nginx
# minke routes aged.yaml
# minke explain http://a.test/api aged.yaml
# minke diff aged.yaml aged.yaml --new-profile kubernetes
# minke status aged.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  creationTimestamp: "2024-01-02T00:00:00Z"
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
  creationTimestamp: "2024-01-01T00:00:00Z"
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
