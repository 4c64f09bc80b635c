# profiles: minke kubernetes ingress-nginx
# minke routes target-port.yaml --skip-invalid
# minke explain http://a.test/ target-port.yaml --skip-invalid
# minke diff target-port.yaml target-port.yaml --new-profile kubernetes --skip-invalid
# minke status target-port.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 8080}}}}
---
apiVersion: v1
kind: Service
metadata:
  name: one
spec: {ports: [{name: http, port: 80, targetPort: 8080}]}
