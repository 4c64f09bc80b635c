apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- claims.yaml
- ingresspoints.yaml
- kongroutes-apim.yaml
- kongroutes.yaml
- kongservices-apim.yaml
- kongservices.yaml
