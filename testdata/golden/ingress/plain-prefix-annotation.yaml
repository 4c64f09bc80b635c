# profiles: minke kubernetes ingress-nginx
# minke routes plain-prefix-annotation.yaml
# minke explain http://a.test/a.bc plain-prefix-annotation.yaml
# minke diff plain-prefix-annotation.yaml plain-prefix-annotation.yaml --new-profile kubernetes
# minke status plain-prefix-annotation.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    minke.org/path-match: prefix
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a.b, pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
