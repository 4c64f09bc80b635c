# profiles: minke kubernetes ingress-nginx
# minke routes exact-beside-prefix.yaml
# minke explain http://a.test/api exact-beside-prefix.yaml
# minke diff exact-beside-prefix.yaml exact-beside-prefix.yaml --new-profile kubernetes
# minke status exact-beside-prefix.yaml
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
      - {path: /api, pathType: Exact, backend: {service: {name: two, port: {number: 80}}}}
