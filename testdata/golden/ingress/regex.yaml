# profiles: minke kubernetes ingress-nginx
# minke routes regex.yaml
# minke explain http://a.test/items/12 regex.yaml
# minke diff regex.yaml regex.yaml --new-profile kubernetes
# minke status regex.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/items/\d+$', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
