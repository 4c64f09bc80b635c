controllers: {public: minke}
class: public
backend: ["web=127.0.0.1:1", "api=127.0.0.1:1", "reviews=127.0.0.1:1"]
endpoints: pods
exclude: ["*.test.yaml"]
accept: [class]
ignore-annotation: [example.com/owner]
var: [DOMAIN=example.com]
traefik: {strictPrefixMatching: true}
environments:
  prod:
    paths: [manifests.yaml]
    vars: {REGION: eu}
