# ingress: serve Ingresses, IngressPoints and Kong's kinds. gateway: serve one Gateway.
mode: ingress

image:
  # Where you pushed the image minke. No name under .invalid resolves, so until you set this the
  # cluster pulls nobody else's image.
  repository: your-registry.invalid/minke
  # By default, the chart's version.
  tag: ""
  # It takes the tag's place.
  digest: ""
  pullSecrets: []

ingressClass:
  create: true
  # Under this name, every class of minke's controller is served. Under any other, only that class.
  name: minke
  # Whether to serve Ingresses that name no class.
  default: false

gatewayClass:
  # Turn it off for a second Gateway of the same class.
  create: true
  name: minke

gateway:
  # Turn it off to serve a Gateway of your own, in the release's namespace. Uninstalling leaves that one.
  create: true
  # By default, the release's name.
  name: ""
  # Their ports are added to the Service.
  listeners:
  - name: http
    port: 80
    protocol: HTTP
    allowedRoutes:
      namespaces:
        from: Selector
        selector:
          matchLabels: {minke.org/routes: allowed}

service:
  type: LoadBalancer
  # With Local, the gateway sees the client's address.
  externalTrafficPolicy: Local
  annotations: {}
  # Besides 80 and 443: those of plain TCP IngressPoints, or of a Gateway of your own.
  extraPorts: []

# Each upgrade returns to this number. null leaves the count to the autoscaler.
replicas: 3

autoscaler:
  enabled: true
  minReplicas: 3
  maxReplicas: 20
  # Percent of the CPU that serve requests.
  cpuUtilization: 70

disruptionBudget:
  enabled: true
  maxUnavailable: 1

networkPolicy:
  enabled: true
  # The namespace that may reach the admin port.
  monitoringNamespace: monitoring

serve:
  workers: 2
  # "[::]" where pods have only IPv6.
  adminHost: 0.0.0.0
  # A cloud balancer may take 20 s to notice that the pod is going.
  shutdownDelaySeconds: 30
  drainTimeoutSeconds: 25
  extraArgs: []
  resources:
    requests: {cpu: 500m, memory: 128Mi}
    limits: {memory: 1Gi}

sync:
  extraArgs: []
  resources:
    requests: {cpu: 100m, memory: 384Mi}
    limits: {memory: 2Gi}

pod:
  annotations: {}
  labels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
