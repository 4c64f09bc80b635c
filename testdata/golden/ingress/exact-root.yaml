# profiles: minke kubernetes ingress-nginx
# minke routes exact-root.yaml
# minke explain http://a.test/ exact-root.yaml
# minke explain http://a.test/x exact-root.yaml
# minke diff exact-root.yaml exact-root.yaml --new-profile kubernetes
# minke status exact-root.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Exact, backend: {service: {name: one, port: {number: 80}}}}
