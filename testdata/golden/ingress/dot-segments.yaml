# profiles: minke kubernetes ingress-nginx
# minke routes dot-segments.yaml
# minke explain http://a.test/x/../a dot-segments.yaml
# minke explain http://a.test/../a dot-segments.yaml
# minke explain http://a.test/a/..;/b dot-segments.yaml
# minke diff dot-segments.yaml dot-segments.yaml --new-profile kubernetes
# minke status dot-segments.yaml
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
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
