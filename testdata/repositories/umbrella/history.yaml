- message: Release v2
  edits: [[charts/shop/values.yaml, "tag: v1", "tag: v2"]]
- message: Rename production
  edits: [[charts/shop/values-prod.yaml, www.example.com, shop.example.com]]
  changes: ["charts/shop:prod"]
- message: Move the search
  edits: [[charts/shop/values.yaml, /find, /search]]
  changes: [charts/shop, "charts/shop:prod", "charts/shop:staging"]
- message: Rename a host that the values replace
  edits: [[charts/web/values.yaml, web.example.com, home.example.com]]
  changes: [charts/shop]
- message: Bump the chart
  edits: [[charts/shop/Chart.yaml, "1.0.0\ndependencies", "1.0.1\ndependencies"]]
