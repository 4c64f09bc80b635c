apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: minke
  namespace: minke
  labels:
    app.kubernetes.io/name: minke
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: minke}
  minReplicas: 3
  maxReplicas: 20
  # serve's alone: more replicas would not make compiling any cheaper.
  metrics:
  - type: ContainerResource
    containerResource:
      container: serve
      name: cpu
      target: {type: Utilization, averageUtilization: 70}
