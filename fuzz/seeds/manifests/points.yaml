apiVersion: v1
kind: IngressPoint
metadata: {name: web, type: l7}
spec:
  host: a.test
  tlsMode: Termination
  secret: a
  pathMap:
    a.test:
    - {url: /cart/*, service: {name: cart, namespace: shop, port: 80}}
---
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata: {name: db}
spec: {type: network, host: db.test, tlsMode: Termination, secret: db, service: {name: db, port: 5432}}
---
apiVersion: minke.org/v1alpha1
kind: Claim
metadata: {name: edge}
spec: {class: minke, address: "192.0.2.1:80"}
