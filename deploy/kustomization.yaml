# minke as an ingress controller: kubectl apply -k deploy/
# The CRDs are not in it, since deleting one deletes its objects: kubectl apply -k schemas/crds
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- synced
- ingress-class.yaml
- rbac.yaml
# Build the image from deploy/Dockerfile, and give its place in your registry as newName.
images:
- name: minke
  newTag: 0.2.0
