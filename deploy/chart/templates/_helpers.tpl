{{/* The release's name is the label's value, so two releases in a namespace keep their pods apart. */}}
{{- define "minke.labels" -}}
app.kubernetes.io/name: {{ .Release.Name | quote }}
{{- end }}

{{- define "minke.metadata" -}}
name: {{ .Release.Name | quote }}
namespace: {{ .Release.Namespace | quote }}
labels: { {{- include "minke.labels" . -}} }
{{- end }}

{{/* Objects that have no namespace carry it in their names. */}}
{{- define "minke.clusterName" -}}
{{- if hasPrefix .Release.Name .Release.Namespace }}
{{- .Release.Namespace | quote }}
{{- else }}
{{- printf "%s-%s" .Release.Name .Release.Namespace | quote }}
{{- end }}
{{- end }}

{{- define "minke.gatewayName" -}}
{{ .Values.gateway.name | default .Release.Name }}
{{- end }}

{{- define "minke.image" -}}
{{- if .Values.image.digest }}
{{- printf "%s@%s" .Values.image.repository .Values.image.digest | quote }}
{{- else }}
{{- printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
{{- end }}
{{- end }}

{{/*
The Service's ports besides 80 and 443, as JSON: each with the pod's port for it. That is the same
number, unless it is privileged or the pod has another use for it.
*/}}
{{- define "minke.extraPorts" -}}
{{- $wanted := list }}
{{- range .Values.service.extraPorts }}{{ $wanted = append $wanted (int .) }}{{ end }}
{{- if and (eq .Values.mode "gateway") .Values.gateway.create }}
{{- range .Values.gateway.listeners }}{{ $wanted = append $wanted (int .port) }}{{ end }}
{{- end }}
{{- $ports := dict }}
{{- range $port := without $wanted 80 443 }}
{{- $target := $port }}
{{- if or (lt $port 1024) (has $port (list 8080 8443 9901)) }}
{{- $target = int (add $port 10000) }}
{{- if has $target $wanted }}
{{- fail (printf "port %d is served on the pod's %d, so the Service cannot have both" $port $target) }}
{{- end }}
{{- end }}
{{- $_ := set $ports (toString $port) (toString $target) }}
{{- end }}
{{- toJson $ports }}
{{- end }}

{{- define "minke.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end }}
