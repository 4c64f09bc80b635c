{{- if eq .Values.mode "ingress" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "minke.clusterName" . }}
  labels: { {{- include "minke.labels" . -}} }
rules:
- apiGroups: [networking.k8s.io]
  resources: [ingresses, ingressclasses]
  verbs: [list, watch]
- apiGroups: [minke.org]
  resources: [ingresspoints, claims]
  verbs: [list, watch]
- apiGroups: [k8s.cdiscount.com, apim.cdiscount.com]
  resources: [kongroutes, kongservices]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [services, endpoints]
  verbs: [list, watch]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [list, watch]
# Only for --tls-dir.
- apiGroups: [""]
  resources: [secrets]
  verbs: [list, watch]
# The rest is not needed with --no-write-back.
- apiGroups: [networking.k8s.io]
  resources: [ingresses/status]
  verbs: [patch]
- apiGroups: [minke.org]
  resources: [ingresspoints/status, claims/status]
  verbs: [patch]
- apiGroups: [k8s.cdiscount.com, apim.cdiscount.com]
  resources: [kongroutes/status, kongservices/status]
  verbs: [patch]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- if .Values.ingressClass.create }}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: {{ .Values.ingressClass.name | quote }}
  labels: { {{- include "minke.labels" . -}} }
  {{- if .Values.ingressClass.default }}
  annotations:
    ingressclass.kubernetes.io/is-default-class: "true"
  {{- end }}
spec:
  controller: minke.org/ingress-controller
{{- end }}
{{- end }}
