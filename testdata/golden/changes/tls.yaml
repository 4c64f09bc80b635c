# profiles: minke kubernetes ingress-nginx
# minke routes tls.yaml
# minke diff tls.yaml tls.new.yaml
# minke status tls.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
