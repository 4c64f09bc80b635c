# profiles: minke kubernetes ingress-nginx
# minke routes resource.yaml --skip-invalid
# minke explain http://a.test/a resource.yaml --skip-invalid
# minke diff resource.yaml resource.yaml --new-profile kubernetes --skip-invalid
# minke status resource.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a, pathType: Prefix, backend: {resource: {apiGroup: example.com, kind: Bucket, name: b}}}
      - {path: /, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
