# profiles: minke kubernetes ingress-nginx
# minke routes two-priorities.yaml
# minke explain http://a.test/ two-priorities.yaml
# minke diff two-priorities.yaml two-priorities.yaml --new-profile kubernetes
# minke status two-priorities.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    minke.org/priority: '5'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: b
  annotations:
    minke.org/priority: '-1'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
