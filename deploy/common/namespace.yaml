apiVersion: v1
kind: Namespace
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
