# profiles: minke kubernetes ingress-nginx
# minke routes written-order.yaml
# minke explain http://a.test/api/v2 written-order.yaml
# minke diff written-order.yaml written-order.yaml --new-profile kubernetes
# minke status written-order.yaml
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
      - {path: /api/v2, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
