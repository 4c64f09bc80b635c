# profiles: minke kubernetes ingress-nginx
# minke routes priority.yaml
# minke explain http://a.test/api priority.yaml
# minke diff priority.yaml priority.yaml --new-profile kubernetes
# minke status priority.yaml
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
  annotations:
    minke.org/priority: '1'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
