# profiles: kubernetes ingress-nginx
# minke explain http://a.test/ canary-deleted.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: b
spec:
  ingressClassName: nginx
  rules:
  - host: 'a.test'
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/canary: 'true'
    nginx.ingress.kubernetes.io/canary-weight: '20'
spec:
  ingressClassName: nginx
  rules:
  - host: 'a.test'
    http:
      paths:
      - {path: /static, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
