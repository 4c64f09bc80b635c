apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: find, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: shop}
  sources:
    - repoURL: CHART_SERVER
      chart: search
      targetRevision: 1.0.0
      helm:
        valueFiles: [$fleet/values/search.yaml]
    - {repoURL: https://git.example.com/shop/fleet.git, ref: fleet}
