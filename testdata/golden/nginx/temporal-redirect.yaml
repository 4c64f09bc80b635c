# profiles: minke kubernetes ingress-nginx
# minke routes temporal-redirect.yaml
# minke explain http://a.test/a temporal-redirect.yaml
# minke diff temporal-redirect.yaml temporal-redirect.yaml --new-profile kubernetes
# minke status temporal-redirect.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/temporal-redirect: 'https://b.test/'
    nginx.ingress.kubernetes.io/temporal-redirect-code: '307'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
