# profiles: minke kubernetes ingress-nginx
# minke routes app-root.yaml
# minke explain http://a.test/ app-root.yaml
# minke explain http://a.test:8080/ app-root.yaml
# minke diff app-root.yaml app-root.yaml --new-profile kubernetes
# minke status app-root.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/app-root: /app
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
