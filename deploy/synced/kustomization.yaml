# Gateways with a sync beside each. deploy/ and deploy/gateway/ say what they serve, and may read.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../common
- deployment.yaml
