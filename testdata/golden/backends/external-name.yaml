# profiles: minke kubernetes ingress-nginx
# minke routes external-name.yaml
# minke explain http://a.test/ external-name.yaml
# minke diff external-name.yaml external-name.yaml --new-profile kubernetes
# minke status external-name.yaml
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
---
apiVersion: v1
kind: Service
metadata:
  name: one
spec: {type: ExternalName, externalName: far.test}
