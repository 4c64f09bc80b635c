# profiles: minke kubernetes ingress-nginx
# minke routes rewrite-to-url.yaml
# minke explain http://a.test/a/x?q=1 rewrite-to-url.yaml
# minke explain http://a.test/b rewrite-to-url.yaml
# minke diff rewrite-to-url.yaml rewrite-to-url.yaml --new-profile kubernetes
# minke status rewrite-to-url.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: 'https://b.test/$1'
spec:
  tls: [{hosts: [a.test], secretName: cert}]
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/a/(.*)', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
