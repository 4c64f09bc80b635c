apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
spec:
  controllerName: minke.org/gateway-controller
