apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts}
spec:
  interval: 1h
  url: CHART_SERVER
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: search}
spec:
  interval: 1h
  chart:
    spec:
      chart: search
      version: 1.0.0
      sourceRef: {kind: HelmRepository, name: charts}
  values:
    image:
      tag: v1
    ingress:
      host: search.${DOMAIN}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: blog-values}
data:
  values.yaml: |
    ingress:
      path: /posts
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: news}
spec:
  interval: 1h
  targetNamespace: press
  chart:
    spec:
      chart: ./charts/blog
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  valuesFrom:
    - {kind: ConfigMap, name: blog-values}
  values:
    ingress:
      host: blog.${DOMAIN}
