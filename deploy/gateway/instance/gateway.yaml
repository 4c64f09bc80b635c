apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
spec:
  gatewayClassName: minke
  # The Service has the ports 80 and 443. Add to it any other that a listener has.
  listeners:
  - name: http
    port: 80
    protocol: HTTP
    allowedRoutes:
      namespaces:
        from: Selector
        selector:
          matchLabels: {minke.org/routes: allowed}
