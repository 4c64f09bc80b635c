# minke as an ingress controller: kubectl apply -k deploy/
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../schemas/crds
- common
- ingress-class.yaml
- rbac.yaml
- deployment.yaml
# Build the image from deploy/Dockerfile, and give its place in your registry as newName.
images:
- name: minke
  newTag: 0.1.0
