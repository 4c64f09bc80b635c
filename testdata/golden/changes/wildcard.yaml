# profiles: minke kubernetes ingress-nginx
# minke routes wildcard.yaml
# minke diff wildcard.yaml wildcard.new.yaml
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
