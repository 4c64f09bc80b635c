# minke routes ingress-route.yaml
# minke explain http://a.test/api/v1 ingress-route.yaml
# minke explain https://a.test/api/v1 ingress-route.yaml
# minke explain https://a.test/api/admin ingress-route.yaml
# minke explain https://a.test/old/7 ingress-route.yaml
# minke lint ingress-route.yaml
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: a}
spec:
  routes:
  - match: Host(`a.test`) && PathPrefix(`/api`) && !PathPrefix(`/api/admin`)
    middlewares: [{name: https}, {name: strip}]
    services: [{name: one, port: 80, weight: 3}, {name: two, port: 80}]
  - match: Host(`a.test`) && PathPrefix(`/api/admin`) && ClientIP(`10.0.0.0/8`)
    services: [{name: admin, port: 80}]
  - match: Host(`a.test`) && PathPrefix(`/old`)
    middlewares: [{name: swap}]
    services: [{name: one, port: 443}]
  - match: Host(`a.test`) && PathPrefix(`/lost`)
    middlewares: [{name: absent}]
    services: [{name: one, port: 80}]
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: https}
spec: {redirectScheme: {scheme: https, permanent: true}}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: strip}
spec: {stripPrefix: {prefixes: [/api]}}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: swap}
spec: {replacePathRegex: {regex: "^/old/([0-9]+)", replacement: "/items/${1}"}}
