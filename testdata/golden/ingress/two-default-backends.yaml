# profiles: minke kubernetes ingress-nginx
# minke routes two-default-backends.yaml
# minke explain http://a.test/x two-default-backends.yaml
# minke diff two-default-backends.yaml two-default-backends.yaml --new-profile kubernetes
# minke status two-default-backends.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  defaultBackend: {service: {name: one, port: {number: 80}}}
  rules:
  - host: a.test
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: b
spec:
  defaultBackend: {service: {name: two, port: {number: 80}}}
  rules:
  - host: a.test
