# profiles: minke kubernetes ingress-nginx
# minke routes upstream-vhost.yaml
# minke explain http://a.test/ upstream-vhost.yaml
# minke diff upstream-vhost.yaml upstream-vhost.yaml --new-profile kubernetes
# minke status upstream-vhost.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/upstream-vhost: '$host.internal'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
