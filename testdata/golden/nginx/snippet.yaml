# profiles: minke kubernetes ingress-nginx
# minke routes snippet.yaml
# minke explain http://a.test/a snippet.yaml
# minke diff snippet.yaml snippet.yaml --new-profile kubernetes
# minke status snippet.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/configuration-snippet: 'return 403;'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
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
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
