resources:
  - ingress.yaml
  - workload.yaml
