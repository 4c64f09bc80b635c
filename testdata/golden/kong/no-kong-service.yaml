# profiles: minke kubernetes ingress-nginx
# minke routes no-kong-service.yaml --skip-invalid
# minke explain http://a.test/a no-kong-service.yaml --skip-invalid
# minke diff no-kong-service.yaml no-kong-service.yaml --new-profile kubernetes --skip-invalid
# minke status no-kong-service.yaml
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata:
  name: r
spec: {kongServiceName: s, hosts: [a.test], paths: [/a]}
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
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
