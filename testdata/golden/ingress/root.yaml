# profiles: minke kubernetes ingress-nginx
# minke routes root.yaml
# minke explain http://a.test/x?q=1 root.yaml
# minke diff root.yaml root.yaml --new-profile kubernetes
# minke status root.yaml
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
