# profiles: minke kubernetes ingress-nginx
# minke routes bad-requests.yaml
# minke explain http://a.test/%zz bad-requests.yaml
# minke explain http://a.test/%00 bad-requests.yaml
# minke explain http://a..test/ bad-requests.yaml
# minke diff bad-requests.yaml bad-requests.yaml --new-profile kubernetes
# minke status bad-requests.yaml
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
