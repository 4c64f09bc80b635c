# profiles: minke kubernetes ingress-nginx
# minke routes permanent-redirect.yaml
# minke explain http://a.test/a/x?q=1 permanent-redirect.yaml
# minke explain http://a.test/b permanent-redirect.yaml
# minke diff permanent-redirect.yaml permanent-redirect.yaml --new-profile kubernetes
# minke status permanent-redirect.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/permanent-redirect: 'https://b.test$request_uri'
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
