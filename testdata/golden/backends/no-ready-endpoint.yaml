# profiles: minke kubernetes ingress-nginx
# minke routes no-ready-endpoint.yaml --endpoints pods
# minke explain http://a.test/ no-ready-endpoint.yaml --endpoints pods
# minke diff no-ready-endpoint.yaml no-ready-endpoint.yaml --new-profile kubernetes --endpoints pods
# minke status no-ready-endpoint.yaml --endpoints pods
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
spec: {ports: [{name: http, port: 80, targetPort: 8080}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: one-1, labels: {kubernetes.io/service-name: one}}
addressType: IPv4
ports: [{name: http, port: 8080}]
endpoints: [{addresses: [192.0.2.1], conditions: {ready: false}}]
