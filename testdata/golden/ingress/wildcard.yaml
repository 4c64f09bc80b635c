# profiles: minke kubernetes ingress-nginx
# minke routes wildcard.yaml
# minke explain http://a.test/x wildcard.yaml
# minke explain http://x.y.test/ wildcard.yaml
# minke diff wildcard.yaml wildcard.yaml --new-profile kubernetes
# minke status wildcard.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: '*.test'
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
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
      - {path: /api, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
