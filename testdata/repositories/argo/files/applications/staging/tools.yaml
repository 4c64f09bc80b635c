apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: tools, namespace: argocd}
spec:
  generators:
    - git:
        repoURL: https://git.example.com/shop/fleet.git
        directories: [{path: tools/*}]
  template:
    metadata: {name: "{{path.basename}}"}
    spec:
      project: default
      destination: {server: https://kubernetes.default.svc, namespace: "{{path.basename}}"}
      source: {repoURL: https://git.example.com/shop/fleet.git, path: "{{path}}"}
