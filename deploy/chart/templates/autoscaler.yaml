{{- if .Values.autoscaler.enabled }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "minke.metadata" . | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ .Release.Name | quote }}}
  minReplicas: {{ int .Values.autoscaler.minReplicas }}
  maxReplicas: {{ int .Values.autoscaler.maxReplicas }}
  # serve's alone: more replicas would not make compiling any cheaper.
  metrics:
  - type: ContainerResource
    containerResource:
      container: serve
      name: cpu
      target: {type: Utilization, averageUtilization: {{ int .Values.autoscaler.cpuUtilization }}}
{{- end }}
