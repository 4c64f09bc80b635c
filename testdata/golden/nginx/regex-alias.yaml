# profiles: minke kubernetes ingress-nginx
# minke routes regex-alias.yaml
# minke explain http://x1.test/ regex-alias.yaml
# minke diff regex-alias.yaml regex-alias.yaml --new-profile kubernetes
# minke status regex-alias.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/server-alias: '~^x\d+\.test$'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
