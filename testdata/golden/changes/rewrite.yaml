# profiles: minke kubernetes ingress-nginx
# minke routes rewrite.yaml
# minke diff rewrite.yaml rewrite.new.yaml
# minke status rewrite.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: '/$1'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/a/(.*)', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
