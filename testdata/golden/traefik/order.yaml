# profiles: traefik traefik-nginx
# minke routes order.yaml
# minke explain http://a.test/api order.yaml
# minke explain http://a.test/apple order.yaml
# minke explain http://a.test/same order.yaml
# minke explain http://a.test/a-path-for-any-host/x order.yaml
# minke lint order.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: a}
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: root, port: {number: 80}}}}
      - {path: /api, pathType: Exact, backend: {service: {name: api, port: {number: 80}}}}
      - {path: /app, pathType: Prefix, backend: {service: {name: app, port: {number: 80}}}}
      - {path: /apple/, pathType: Prefix, backend: {service: {name: apple, port: {number: 80}}}}
      - {path: /same, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: b}
spec:
  rules:
  - host: a.test
    http:
      paths:
      - {path: /same, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
  - http:
      paths:
      - {path: /a-path-for-any-host, pathType: Prefix, backend: {service: {name: any, port: {number: 80}}}}
