apiVersion: v1
kind: Service
metadata: {{- include "minke.metadata" . | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  {{- if ne .Values.service.type "ClusterIP" }}
  externalTrafficPolicy: {{ .Values.service.externalTrafficPolicy }}
  {{- end }}
  selector: { {{- include "minke.labels" . -}} }
  ports:
  - {name: http, port: 80, targetPort: http}
  - {name: https, port: 443, targetPort: https}
  {{- range $port, $target := include "minke.extraPorts" . | fromJson }}
  - {name: tcp-{{ $port }}, port: {{ $port }}, targetPort: {{ $target }}}
  {{- end }}
