# minke as an ingress controller: kubectl apply -k deploy/
# The CRDs are not in it, since deleting one deletes its objects: kubectl apply -k schemas/crds
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- synced
- ingress-class.yaml
- rbac.yaml
# Push the image to your registry (docs/install.md), and give its name there as newName.
# No name under .invalid resolves, so until then the cluster pulls nobody else's image.
images:
- name: your-registry.invalid/minke
  newTag: 0.2.0
