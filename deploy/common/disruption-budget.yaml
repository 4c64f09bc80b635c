apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: minke
  namespace: minke
  labels:
    app.kubernetes.io/name: minke
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: minke
