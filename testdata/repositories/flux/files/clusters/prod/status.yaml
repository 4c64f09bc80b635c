apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: status, namespace: flux-system}
spec:
  interval: 10m
  path: ./apps/status
  prune: true
  targetNamespace: status
  namePrefix: public-
  sourceRef: {kind: GitRepository, name: flux-system}
  commonMetadata:
    labels: {team: operations}
  patches:
    - target: {kind: Ingress}
      patch: |
        - {op: replace, path: /spec/rules/0/http/paths/0/path, value: /now}
  postBuild:
    substitute: {REGION: west}
