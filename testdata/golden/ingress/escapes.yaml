# profiles: minke kubernetes ingress-nginx
# minke routes escapes.yaml
# minke explain http://a.test/a%2Fb escapes.yaml
# minke explain http://a.test/%61/b escapes.yaml
# minke diff escapes.yaml escapes.yaml --new-profile kubernetes
# minke status escapes.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a/b, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
      - {path: /a, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
