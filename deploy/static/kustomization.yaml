# Gateways that only get a file, and have no access to the API: kubectl apply -k deploy/static/
# CI compiles the artifact, and stores it in the ConfigMap minke-routes. See docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../common
- deployment.yaml
# Push the image to your registry (docs/install.md), and give its name there as newName.
# No name under .invalid resolves, so until then the cluster pulls nobody else's image.
images:
- name: your-registry.invalid/minke-serve
  newTag: 0.2.0
