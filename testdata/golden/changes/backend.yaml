# profiles: minke kubernetes ingress-nginx
# minke routes backend.yaml
# minke diff backend.yaml backend.new.yaml
# minke status backend.yaml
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
