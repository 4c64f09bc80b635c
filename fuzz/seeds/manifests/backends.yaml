apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: old}
spec:
  rules:
  - http: {paths: [{path: /a, backend: {serviceName: a, servicePort: http}}, {backend: {serviceName: b, servicePort: 80}}]}
---
apiVersion: v1
kind: Service
metadata: {name: a, uid: u}
spec: {clusterIP: 192.0.2.9, ports: [{name: http, port: 80, targetPort: 8080, appProtocol: h2c}]}
---
apiVersion: v1
kind: Service
metadata: {name: b}
spec: {type: ExternalName, externalName: b.test}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: a-1, labels: {kubernetes.io/service-name: a}}
addressType: IPv4
ports: [{name: http, port: 8080}]
endpoints: [{addresses: [192.0.2.1], conditions: {ready: true}}]
