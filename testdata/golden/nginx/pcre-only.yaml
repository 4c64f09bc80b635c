# profiles: minke kubernetes ingress-nginx
# minke routes pcre-only.yaml
# minke explain http://a.test/api pcre-only.yaml
# minke explain http://a.test/x pcre-only.yaml
# minke diff pcre-only.yaml pcre-only.yaml --new-profile kubernetes
# minke status pcre-only.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/use-regex: 'true'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: '/(?!api).*', pathType: ImplementationSpecific, backend: {service: {name: one, port: {number: 80}}}}
      - {path: /api, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
