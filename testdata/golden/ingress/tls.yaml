# profiles: minke kubernetes ingress-nginx
# minke routes tls.yaml
# minke explain http://a.test/x/ tls.yaml
# minke explain https://a.test/x tls.yaml
# minke diff tls.yaml tls.yaml --new-profile kubernetes
# minke status tls.yaml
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
