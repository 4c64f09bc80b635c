apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: minke
  namespace: minke
  labels:
    app.kubernetes.io/name: minke
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: minke
  policyTypes: [Ingress]
  ingress:
  # Anyone may reach every port but the admin port, since IngressPoints open ports of their own.
  - ports:
    - {protocol: TCP, port: 1, endPort: 9900}
    - {protocol: TCP, port: 9902, endPort: 65535}
  # Prometheus. Probes come from the pod's own node, which no policy shuts out.
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
    ports:
    - {protocol: TCP, port: 9901}
