# profiles: minke kubernetes ingress-nginx
# minke routes headless.yaml
# minke explain http://a.test/ headless.yaml
# minke diff headless.yaml headless.yaml --new-profile kubernetes
# minke status headless.yaml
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
spec: {clusterIP: None, ports: [{name: http, port: 80, targetPort: 8080}]}
