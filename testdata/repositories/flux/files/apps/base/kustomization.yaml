resources:
  - web.yaml
  - releases.yaml
