# profiles: minke kubernetes ingress-nginx
# minke routes rewrite-constant.yaml
# minke explain http://a.test/a/b rewrite-constant.yaml
# minke diff rewrite-constant.yaml rewrite-constant.yaml --new-profile kubernetes
# minke status rewrite-constant.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: /
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
