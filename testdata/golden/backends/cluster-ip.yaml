# profiles: minke kubernetes ingress-nginx
# minke routes cluster-ip.yaml
# minke explain http://a.test/ cluster-ip.yaml
# minke diff cluster-ip.yaml cluster-ip.yaml --new-profile kubernetes
# minke status cluster-ip.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {name: http}}}}
---
apiVersion: v1
kind: Service
metadata:
  name: one
spec: {clusterIP: 192.0.2.1, ports: [{name: http, port: 80, targetPort: 8080}]}
