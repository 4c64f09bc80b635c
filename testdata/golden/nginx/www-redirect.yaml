# profiles: minke kubernetes ingress-nginx
# minke routes www-redirect.yaml
# minke explain http://www.a.test/x/ www-redirect.yaml
# minke diff www-redirect.yaml www-redirect.yaml --new-profile kubernetes
# minke status www-redirect.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/from-to-www-redirect: 'true'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
