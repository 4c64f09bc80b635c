# profiles: minke kubernetes ingress-nginx
# minke routes exact.yaml
# minke explain http://a.test/api exact.yaml
# minke explain http://a.test/api/ exact.yaml
# minke diff exact.yaml exact.yaml --new-profile kubernetes
# minke status exact.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: Exact, backend: {service: {name: one, port: {number: 80}}}}
