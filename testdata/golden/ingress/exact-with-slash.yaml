# profiles: minke kubernetes ingress-nginx
# minke routes exact-with-slash.yaml
# minke explain http://a.test/api exact-with-slash.yaml
# minke diff exact-with-slash.yaml exact-with-slash.yaml --new-profile kubernetes
# minke status exact-with-slash.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api/, pathType: Exact, backend: {service: {name: one, port: {number: 80}}}}
