# profiles: minke kubernetes ingress-nginx
# minke routes unreadable-alias.yaml
# minke explain http://y.test/ unreadable-alias.yaml
# minke diff unreadable-alias.yaml unreadable-alias.yaml --new-profile kubernetes
# minke status unreadable-alias.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/server-alias: '~^(?!x).*$'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ingress-nginx-controller
  labels: {app.kubernetes.io/version: 1.11.5}
