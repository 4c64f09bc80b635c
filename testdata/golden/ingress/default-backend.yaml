# profiles: minke kubernetes ingress-nginx
# minke routes default-backend.yaml
# minke explain http://a.test/x default-backend.yaml
# minke diff default-backend.yaml default-backend.yaml --new-profile kubernetes
# minke status default-backend.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  defaultBackend: {service: {name: rest, port: {number: 80}}}
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
