# profiles: minke kubernetes ingress-nginx
# minke routes rewrite-query.yaml
# minke explain http://a.test/a/7?q=1 rewrite-query.yaml
# minke diff rewrite-query.yaml rewrite-query.yaml --new-profile kubernetes
# minke status rewrite-query.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: '/b?id=$1'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/a/(.*)', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ingress-nginx-controller
  labels: {app.kubernetes.io/version: 1.11.5}
