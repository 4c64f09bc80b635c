# profiles: minke kubernetes ingress-nginx
# minke routes force-ssl-redirect.yaml
# minke explain http://a.test/a/ force-ssl-redirect.yaml
# minke explain http://a.test/b force-ssl-redirect.yaml
# minke diff force-ssl-redirect.yaml force-ssl-redirect.yaml --new-profile kubernetes
# minke status force-ssl-redirect.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/force-ssl-redirect: 'true'
    nginx.ingress.kubernetes.io/preserve-trailing-slash: 'true'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
