resources:
  - ../base
  - admin.yaml
