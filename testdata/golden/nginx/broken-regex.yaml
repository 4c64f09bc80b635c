# profiles: minke kubernetes ingress-nginx
# minke routes broken-regex.yaml
# minke explain http://a.test/a broken-regex.yaml
# minke diff broken-regex.yaml broken-regex.yaml --new-profile kubernetes
# minke status broken-regex.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    minke.org/path-match: prefix
    nginx.ingress.kubernetes.io/use-regex: 'true'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/a(', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
