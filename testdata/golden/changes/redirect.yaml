# profiles: minke kubernetes ingress-nginx
# minke routes redirect.yaml
# minke diff redirect.yaml redirect.new.yaml
# minke status redirect.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/permanent-redirect: 'https://b.test/'
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
