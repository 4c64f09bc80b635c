apiVersion: v1
kind: Service
metadata:
  name: minke
  namespace: minke
  labels:
    app.kubernetes.io/name: minke
spec:
  type: LoadBalancer
  # The gateway then sees the client's address.
  externalTrafficPolicy: Local
  selector:
    app.kubernetes.io/name: minke
  # Add the port of each plain TCP IngressPoint.
  ports:
  - {name: http, port: 80, targetPort: http}
  - {name: https, port: 443, targetPort: https}
