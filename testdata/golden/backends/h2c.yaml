# profiles: minke kubernetes ingress-nginx
# minke routes h2c.yaml
# minke explain http://a.test/ h2c.yaml
# minke diff h2c.yaml h2c.yaml --new-profile kubernetes
# minke status h2c.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: v1
kind: Service
metadata:
  name: one
spec: {ports: [{name: http, port: 80, targetPort: 8080, appProtocol: kubernetes.io/h2c}]}
