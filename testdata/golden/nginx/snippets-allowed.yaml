# profiles: ingress-nginx
# minke explain http://a.test/ snippets-allowed.yaml
# minke explain http://a.test/old snippets-allowed.yaml
# minke explain http://a.test/metrics snippets-allowed.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: ingress-nginx-controller
data:
  allow-snippet-annotations: 'true'
  annotations-risk-level: Critical
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: a
  annotations:
    nginx.ingress.kubernetes.io/configuration-snippet: 'more_set_headers "X-Frame-Options: DENY";'
    nginx.ingress.kubernetes.io/server-snippet: 'location /metrics { deny all; }'
spec:
  ingressClassName: nginx
  rules:
  - host: 'a.test'
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: one, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: b
  annotations:
    nginx.ingress.kubernetes.io/configuration-snippet: 'rewrite ^/old /new last;'
spec:
  ingressClassName: nginx
  rules:
  - host: 'a.test'
    http:
      paths:
      - {path: /old, pathType: Prefix, backend: {service: {name: two, port: {number: 80}}}}
