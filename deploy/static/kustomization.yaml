# Gateways that only get a file, and have no access to the API: kubectl apply -k deploy/static/
# CI compiles the artifact, and stores it in the ConfigMap minke-routes. See docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../common
- deployment.yaml
images:
- name: minke-serve
  newTag: 0.2.0
