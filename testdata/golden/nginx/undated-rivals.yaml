# profiles: minke kubernetes ingress-nginx
# minke routes undated-rivals.yaml
# minke explain http://a.test/a undated-rivals.yaml
# minke diff undated-rivals.yaml undated-rivals.yaml --new-profile kubernetes
# minke status undated-rivals.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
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
      - {path: /a, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
