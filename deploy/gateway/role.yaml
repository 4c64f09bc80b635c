apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: minke-gateway
  labels:
    app.kubernetes.io/name: minke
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
# The rest, and the Role of instance/, are not needed with --no-write-back.
- apiGroups: [gateway.networking.k8s.io]
  resources: [gatewayclasses/status, listenersets/status, httproutes/status, grpcroutes/status,
              tlsroutes/status, tcproutes/status, backendtlspolicies/status]
  verbs: [patch]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
