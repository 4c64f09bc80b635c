# profiles: minke kubernetes ingress-nginx
# minke routes prefix-with-slash.yaml
# minke explain http://a.test/api prefix-with-slash.yaml
# minke diff prefix-with-slash.yaml prefix-with-slash.yaml --new-profile kubernetes
# minke status prefix-with-slash.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api/, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
