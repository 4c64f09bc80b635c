# profiles: minke kubernetes ingress-nginx
# minke routes plain-implementation-specific.yaml
# minke explain http://a.test/apix plain-implementation-specific.yaml
# minke diff plain-implementation-specific.yaml plain-implementation-specific.yaml --new-profile kubernetes
# minke status plain-implementation-specific.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /api, pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
