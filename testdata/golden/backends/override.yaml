# profiles: minke kubernetes ingress-nginx
# minke routes override.yaml --backend one=127.0.0.1:9
# minke explain http://a.test/ override.yaml --backend one=127.0.0.1:9
# minke diff override.yaml override.yaml --new-profile kubernetes --backend one=127.0.0.1:9
# minke status override.yaml --backend one=127.0.0.1:9
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
