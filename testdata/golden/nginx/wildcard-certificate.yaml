# profiles: kubernetes ingress-nginx
# minke explain http://m.a.test/ wildcard-certificate.yaml
# minke explain https://m.a.test/ wildcard-certificate.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  ingressClassName: nginx
  tls:
  - {hosts: ['*.a.test'], secretName: wide}
  rules:
  - host: '*.a.test'
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: b
spec:
  ingressClassName: nginx
  rules:
  - host: 'm.a.test'
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
