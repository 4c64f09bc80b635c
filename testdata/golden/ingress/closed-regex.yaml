# profiles: minke kubernetes ingress-nginx
# minke routes closed-regex.yaml --skip-invalid
# minke explain http://a.test/api/x closed-regex.yaml --skip-invalid
# minke diff closed-regex.yaml closed-regex.yaml --new-profile kubernetes --skip-invalid
# minke status closed-regex.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/api/(', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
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
