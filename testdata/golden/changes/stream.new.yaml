apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata:
  name: p
spec: {type: network, port: 5433, service: {name: db, port: 5432}}
