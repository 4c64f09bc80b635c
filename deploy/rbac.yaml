apiVersion: v1
kind: ServiceAccount
metadata:
  name: minke
  namespace: minke
  labels:
    app.kubernetes.io/name: minke
# The Deployment mounts the token into sync alone.
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: minke
  labels:
    app.kubernetes.io/name: minke
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: minke
subjects:
- kind: ServiceAccount
  name: minke
  namespace: minke
