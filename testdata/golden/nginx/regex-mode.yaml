# profiles: minke kubernetes ingress-nginx
# minke routes regex-mode.yaml
# minke explain http://a.test/HELLO/x regex-mode.yaml
# minke diff regex-mode.yaml regex-mode.yaml --new-profile kubernetes
# minke status regex-mode.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/use-regex: 'true'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/a/.*', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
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
      - {path: /hello, pathType: Exact, backend: {service: {name: two, port: {number: 80}}}}
