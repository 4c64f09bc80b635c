{{- if eq .Values.mode "gateway" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "minke.clusterName" . }}
  labels: { {{- include "minke.labels" . -}} }
rules:
- apiGroups: [gateway.networking.k8s.io]
  resources: [gatewayclasses, gateways, listenersets, httproutes, grpcroutes, tlsroutes, tcproutes,
              referencegrants, backendtlspolicies]
  verbs: [list, watch]
# Listeners select namespaces by label, and ConfigMaps hold authorities.
- apiGroups: [""]
  resources: [services, endpoints, namespaces, configmaps]
  verbs: [list, watch]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [list, watch]
# Other projects' access policies. minke enforces none, so it closes the routes that they guard.
- apiGroups: [gateway.envoyproxy.io]
  resources: [securitypolicies]
  verbs: [list, watch]
- apiGroups: [security.istio.io]
  resources: [authorizationpolicies]
  verbs: [list, watch]
- apiGroups: [gateway.kgateway.dev]
  resources: [trafficpolicies]
  verbs: [list, watch]
- apiGroups: [kuadrant.io]
  resources: [authpolicies]
  verbs: [list, watch]
# Only for --tls-dir.
- apiGroups: [""]
  resources: [secrets]
  verbs: [list, watch]
# The rest, and the Role below, are not needed with --no-write-back.
- apiGroups: [gateway.networking.k8s.io]
  resources: [gatewayclasses/status, listenersets/status, httproutes/status, grpcroutes/status,
              tlsroutes/status, tcproutes/status, backendtlspolicies/status]
  verbs: [patch]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
---
# A Gateway's addresses end up in DNS, so sync may write those of no other.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "minke.metadata" . | nindent 2 }}
rules:
- apiGroups: [gateway.networking.k8s.io]
  resources: [gateways/status]
  resourceNames: [{{ include "minke.gatewayName" . | quote }}]
  verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "minke.metadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ .Release.Name | quote }}
subjects:
- kind: ServiceAccount
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
{{- if .Values.gatewayClass.create }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata:
  name: {{ .Values.gatewayClass.name | quote }}
  labels: { {{- include "minke.labels" . -}} }
spec:
  controllerName: minke.org/gateway-controller
{{- end }}
{{- if .Values.gateway.create }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: {{ include "minke.gatewayName" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: { {{- include "minke.labels" . -}} }
spec:
  gatewayClassName: {{ .Values.gatewayClass.name | quote }}
  listeners: {{- toYaml .Values.gateway.listeners | nindent 2 }}
{{- end }}
{{- end }}
