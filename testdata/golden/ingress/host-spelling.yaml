# profiles: minke kubernetes ingress-nginx
# minke routes host-spelling.yaml
# minke explain http://A.TEST.:8080//x host-spelling.yaml
# minke diff host-spelling.yaml host-spelling.yaml --new-profile kubernetes
# minke status host-spelling.yaml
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
