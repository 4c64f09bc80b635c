apiVersion: v1
kind: ServiceAccount
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
# The Deployment mounts the token into sync alone.
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: minke-gateway
  labels:
    app.kubernetes.io/name: minke
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: minke-gateway
subjects:
- kind: ServiceAccount
  name: minke
---
# A Gateway's addresses end up in DNS, so sync may write those of no other.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
rules:
- apiGroups: [gateway.networking.k8s.io]
  resources: [gateways/status]
  resourceNames: [minke]
  verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: minke
subjects:
- kind: ServiceAccount
  name: minke
