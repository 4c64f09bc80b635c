# profiles: minke kubernetes ingress-nginx
# minke routes new-host.yaml
# minke diff new-host.yaml new-host.new.yaml
# minke status new-host.yaml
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
