- message: Release v2
  edits: [[apps/base/web.yaml, "web:v1", "web:v2"], [apps/base/releases.yaml, "tag: v1", "tag: v2"]]
- message: Rename staging
  edits: [[clusters/staging/settings.yaml, staging.example.com, next.example.com]]
  changes: [clusters/staging]
- message: Move the posts
  edits: [[apps/base/releases.yaml, /posts, /news]]
  changes: [clusters/prod, clusters/staging]
- message: Move the admin pages
  edits: [[apps/prod/admin.yaml, "path: /", "path: /admin"]]
  changes: [clusters/prod]
- message: Rotate a password
  edits: [[clusters/prod/secrets.sops.yaml, dHdv, bmV3], [clusters/prod/secrets.sops.yaml, bWFj, TUFD]]
- message: Move the status page
  edits: [[clusters/prod/status.yaml, /now, /today]]
  changes: [clusters/prod]
