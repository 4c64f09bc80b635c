{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "minke.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: { {{- include "minke.labels" . -}} }
  policyTypes: [Ingress]
  ingress:
  # Anyone may reach every port but the admin port, since routes open ports of their own.
  - ports:
    - {protocol: TCP, port: 1, endPort: 9900}
    - {protocol: TCP, port: 9902, endPort: 65535}
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: {{ .Values.networkPolicy.monitoringNamespace | quote }}
    ports:
    - {protocol: TCP, port: 9901}
{{- end }}
