apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {minke.org/priority: "1"}
spec:
  defaultBackend: &web {service: {name: web, port: {number: 80}}}
  tls: [{hosts: [a.test], secretName: a}]
  rules:
  - host: a.test
    http:
      paths:
      - {path: /a%20b, pathType: Exact, backend: *web}
      - {path: /api/, pathType: Prefix, backend: {service: {name: api, port: {name: http}}}}
  - host: "*.a.test"
    http:
      paths:
      - {path: "/v[0-9]+/(a|b)", pathType: ImplementationSpecific, backend: {<<: *web}}
