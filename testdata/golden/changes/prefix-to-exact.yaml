# profiles: minke kubernetes ingress-nginx
# minke routes prefix-to-exact.yaml
# minke diff prefix-to-exact.yaml prefix-to-exact.new.yaml
# minke status prefix-to-exact.yaml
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
