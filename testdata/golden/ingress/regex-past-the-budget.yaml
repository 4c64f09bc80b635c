# profiles: minke kubernetes ingress-nginx
# minke routes regex-past-the-budget.yaml
# minke explain http://a.test/b regex-past-the-budget.yaml
# minke diff regex-past-the-budget.yaml regex-past-the-budget.yaml --new-profile kubernetes
# minke status regex-past-the-budget.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/.*a.{30}', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
      - {path: /b, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
