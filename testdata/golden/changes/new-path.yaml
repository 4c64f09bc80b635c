# profiles: minke kubernetes ingress-nginx
# minke routes new-path.yaml
# minke diff new-path.yaml new-path.new.yaml
# minke status new-path.yaml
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
