# profiles: minke kubernetes ingress-nginx
# minke routes refactoring.yaml
# minke diff refactoring.yaml refactoring.new.yaml
# minke status refactoring.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
      - {path: /b, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
