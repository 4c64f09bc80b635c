# profiles: minke kubernetes ingress-nginx
# minke routes canary-heavy.yaml
# minke explain http://a.test/ canary-heavy.yaml
# minke diff canary-heavy.yaml canary-heavy.yaml --new-profile kubernetes
# minke status canary-heavy.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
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
    nginx.ingress.kubernetes.io/canary: 'true'
    nginx.ingress.kubernetes.io/canary-weight: '800'
    nginx.ingress.kubernetes.io/canary-weight-total: '1000'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
