namespace: shop
namePrefix: staging-
resources:
  - ../../base
patches:
  - path: host.yaml
    target: {kind: Ingress, name: web}
