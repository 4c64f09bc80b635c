- message: Release v2
  edits: [[overlays/prod/kustomization.yaml, "newTag: v1", "newTag: v2"]]
- message: Rename staging
  edits: [[overlays/staging/host.yaml, staging.example.com, next.example.com]]
  changes: [overlays/staging]
- message: Change a setting
  edits: [[overlays/prod/settings.env, blue, green]]
- message: Move the shop
  edits: [[base/ingress.yaml, "path: /", "path: /shop"]]
  changes: [overlays/prod, overlays/staging]
- message: Move the login
  edits: [[components/login/login.yaml, login.example.com, id.example.com]]
  changes: [overlays/prod]
- message: Rename a host that staging replaces
  edits: [[base/ingress.yaml, shop.example.com, www.example.com]]
  changes: [overlays/prod]
- message: Add a comment
  edits: [[base/ingress.yaml, "spec:", "# The storefront.\nspec:"]]
