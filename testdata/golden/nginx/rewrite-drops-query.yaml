# profiles: minke kubernetes ingress-nginx
# minke routes rewrite-drops-query.yaml
# minke explain http://a.test/a?q=1 rewrite-drops-query.yaml
# minke diff rewrite-drops-query.yaml rewrite-drops-query.yaml --new-profile kubernetes
# minke status rewrite-drops-query.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: '/b?'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ingress-nginx-controller
  labels: {app.kubernetes.io/version: 1.11.5}
