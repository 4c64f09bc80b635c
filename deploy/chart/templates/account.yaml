apiVersion: v1
kind: ServiceAccount
metadata: {{- include "minke.metadata" . | nindent 2 }}
# The Deployment mounts the token into sync alone.
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "minke.clusterName" . }}
  labels: { {{- include "minke.labels" . -}} }
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "minke.clusterName" . }}
subjects:
- kind: ServiceAccount
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
