apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: '/v2/$1'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/a/(.*)', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
