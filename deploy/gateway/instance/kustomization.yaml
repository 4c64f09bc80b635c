# One Gateway, and the Deployment that serves it. Another needs a namespace of its own, another
# name for the ClusterRoleBinding, and the entry for images from ../kustomization.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: minke-gateway
resources:
- ../../synced
- gateway.yaml
- rbac.yaml
patches:
- path: sync.yaml
