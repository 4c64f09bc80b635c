# profiles: minke kubernetes ingress-nginx
# minke routes rewrite-by-foreign-variable.yaml
# minke explain http://a.test/a rewrite-by-foreign-variable.yaml
# minke diff rewrite-by-foreign-variable.yaml rewrite-by-foreign-variable.yaml --new-profile kubernetes
# minke status rewrite-by-foreign-variable.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: '/$remote_addr'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
