# profiles: minke kubernetes ingress-nginx
# minke routes no-ssl-redirect.yaml
# minke explain http://a.test/ no-ssl-redirect.yaml
# minke diff no-ssl-redirect.yaml no-ssl-redirect.yaml --new-profile kubernetes
# minke status no-ssl-redirect.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/ssl-redirect: 'false'
spec:
  tls: [{hosts: [a.test], secretName: cert}]
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
