# profiles: minke kubernetes ingress-nginx
# minke routes equal-priorities.yaml
# minke explain http://a.test/ equal-priorities.yaml
# minke diff equal-priorities.yaml equal-priorities.yaml --new-profile kubernetes
# minke status equal-priorities.yaml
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
    minke.org/priority: '5'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
