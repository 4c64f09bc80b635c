# profiles: minke kubernetes ingress-nginx
# minke routes host-owner.yaml --skip-invalid --host-owner a.test=x
# minke explain http://a.test/b host-owner.yaml --skip-invalid --host-owner a.test=x
# minke diff host-owner.yaml host-owner.yaml --new-profile kubernetes --skip-invalid --host-owner a.test=x
# minke status host-owner.yaml --host-owner a.test=x
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  namespace: x
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: b
  namespace: y
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /b, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
