apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
spec:
  controller: minke.org/ingress-controller
