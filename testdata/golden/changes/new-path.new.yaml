apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
