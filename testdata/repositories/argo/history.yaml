- message: Release v2
  edits: [[applications/prod/web.yaml, "web:v1", "web:v2"], [values/search.yaml, "tag: v1", "tag: v2"]]
- message: Rename the blog in staging
  edits: [[values/blog-staging.yaml, blog.staging, news.staging]]
  changes: [clusters/staging]
- message: Move the posts in production
  edits: [[applications/prod/blog.yaml, /posts, /news]]
  changes: [clusters/prod]
- message: Rename the search
  edits: [[values/search.yaml, search.example.com, find.example.com]]
  changes: [clusters/prod]
- message: Move the shop
  edits: [[apps/web/web.yaml, "path: /", "path: /shop"]]
  changes: [clusters/prod, clusters/staging]
- message: Rename a tool
  edits: [[tools/mail/mail.yaml, mail.example.com, post.example.com]]
  changes: [clusters/staging]
