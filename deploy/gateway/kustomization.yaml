# minke for Gateway API, whose CRDs must be installed: kubectl apply -k deploy/gateway/
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- class.yaml
- role.yaml
- instance
# Build the image from deploy/Dockerfile, and give its place in your registry as newName.
images:
- name: minke
  newTag: 0.2.0
