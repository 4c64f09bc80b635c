# profiles: minke kubernetes ingress-nginx
# minke routes aliases.yaml
# minke explain http://x.y.c.test/ aliases.yaml
# minke explain http://d.e.f/ aliases.yaml
# minke diff aliases.yaml aliases.yaml --new-profile kubernetes
# minke status aliases.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/server-alias: 'b.test, *.c.test, d.*'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
