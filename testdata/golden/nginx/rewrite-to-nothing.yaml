# profiles: minke kubernetes ingress-nginx
# minke routes rewrite-to-nothing.yaml
# minke explain http://a.test/a rewrite-to-nothing.yaml
# minke explain http://a.test/a/x rewrite-to-nothing.yaml
# minke explain http://a.test/b rewrite-to-nothing.yaml
# minke explain https://a.test/a/x rewrite-to-nothing.yaml
# minke diff rewrite-to-nothing.yaml rewrite-to-nothing.yaml --new-profile kubernetes
# minke status rewrite-to-nothing.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: '$1'
spec:
  tls: [{hosts: [a.test], secretName: cert}]
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/a(.*)', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
