# profiles: minke kubernetes ingress-nginx
# minke routes duplicate-location.yaml
# minke explain http://a.test/a duplicate-location.yaml
# minke diff duplicate-location.yaml duplicate-location.yaml --new-profile kubernetes
# minke status duplicate-location.yaml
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
      - {path: /a/, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
