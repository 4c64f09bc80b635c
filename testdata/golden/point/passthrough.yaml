# profiles: minke kubernetes ingress-nginx
# minke routes passthrough.yaml
# minke explain http://a.test/ passthrough.yaml
# minke explain https://a.test/ passthrough.yaml
# minke diff passthrough.yaml passthrough.yaml --new-profile kubernetes
# minke status passthrough.yaml
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata:
  name: p
spec: {type: network, host: a.test, tlsMode: Passthrough, service: {name: db, port: 443}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
