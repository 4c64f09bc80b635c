apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: news, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: press}
  source:
    repoURL: https://git.example.com/shop/fleet.git
    path: charts/blog
    helm:
      valueFiles: [../../values/blog-staging.yaml]
      parameters:
        - {name: ingress.path, value: /posts}
