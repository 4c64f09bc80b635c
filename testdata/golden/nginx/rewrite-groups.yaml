# profiles: minke kubernetes ingress-nginx
# minke routes rewrite-groups.yaml
# minke explain http://a.test/a/b%20c?q=1 rewrite-groups.yaml
# minke explain http://a.test/A rewrite-groups.yaml
# minke diff rewrite-groups.yaml rewrite-groups.yaml --new-profile kubernetes
# minke status rewrite-groups.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: '/$2'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/a(/|$)(.*)', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
