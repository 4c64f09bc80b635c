# profiles: ingress-nginx
# minke explain http://a.test/ -H 'X-New: always' sides-of-a-canary.yaml
# minke explain http://a.test/ -H 'x-new: never' -H 'Cookie: new=always' sides-of-a-canary.yaml
# minke explain http://a.test/ -H 'X-New: other' -H 'Cookie: a=b; new=always' sides-of-a-canary.yaml
# minke explain http://a.test/ -H 'X-New: other' sides-of-a-canary.yaml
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
    nginx.ingress.kubernetes.io/canary-by-header: X-New
    nginx.ingress.kubernetes.io/canary-by-cookie: new
    nginx.ingress.kubernetes.io/canary-weight: '10'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
