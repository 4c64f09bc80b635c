class: minke
profile: minke
backend: ["web=127.0.0.1:1", "api=127.0.0.1:1", "reviews=127.0.0.1:1", "invoices=127.0.0.1:1", "db=127.0.0.1:1"]
host-owner: ["shop.example.com=shop,billing"]
exclude: ["*.test.yaml"]
fail-on: warning
baseline: baseline.json
rules:
  unreachable-route: error
