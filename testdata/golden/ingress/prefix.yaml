# profiles: minke kubernetes ingress-nginx
# minke routes prefix.yaml
# minke explain http://a.test/api/x prefix.yaml
# minke explain http://a.test/apix prefix.yaml
# minke diff prefix.yaml prefix.yaml --new-profile kubernetes
# minke status prefix.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
