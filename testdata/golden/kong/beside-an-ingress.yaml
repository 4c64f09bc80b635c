# profiles: minke kubernetes ingress-nginx
# minke routes beside-an-ingress.yaml
# minke explain http://a.test/api/v1 beside-an-ingress.yaml
# minke diff beside-an-ingress.yaml beside-an-ingress.yaml --new-profile kubernetes
# minke status beside-an-ingress.yaml
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata:
  name: s
spec: {serviceName: s}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: a
spec: {kongServiceName: s, hosts: [a.test], paths: [/api/v1]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: b
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
