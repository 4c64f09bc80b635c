# What surrounds the gateways, however they get their artifact.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- service.yaml
- disruption-budget.yaml
- autoscaler.yaml
- network-policy.yaml
