# profiles: minke kubernetes ingress-nginx
# minke routes acme.yaml
# minke explain http://a.test/.well-known/acme-challenge/t acme.yaml
# minke diff acme.yaml acme.yaml --new-profile kubernetes
# minke status acme.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  tls: [{hosts: [a.test], secretName: cert}]
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
      - {path: /.well-known/acme-challenge, pathType: Prefix, backend: {service: {name: solver, port: {number: 80}}}}
