# minke for Gateway API, whose CRDs must be installed: kubectl apply -k deploy/gateway/
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- class.yaml
- role.yaml
- instance
# Push the image to your registry (docs/install.md), and give its name there as newName.
# No name under .invalid resolves, so until then the cluster pulls nobody else's image.
images:
- name: your-registry.invalid/minke
  newTag: 0.2.0
