namespace: shop
resources:
  - ../../base
components:
  - ../../components/login
images:
  - name: web
    newTag: v1
configMapGenerator:
  - name: settings
    envs: [settings.env]
