"""Inputs that the tests of minke routes and minke test share."""

import json

import jsonschema

from support import ROOT, ingress

NGINX = "nginx.ingress.kubernetes.io/"
AWKWARD = '/a"]; x -> y \\\\N &lt; <b>`c`</b> $$1$$ --> ]]> %%{init}%% é\x1b\\[31m\n#x'

SHOP = [
    ingress("shop/accounts", "Exact /login accounts", host="shop.example.com", annotations={"minke.org/priority": "1"}),
    ingress("shop/api", "Prefix /api api:8000", host="shop.example.com", default="web"),
    ingress("billing/invoices", "Prefix /api/billing invoices", host="shop.example.com"),
    ingress("shop/tenants", "Regex /t/[0-9]+ tenants", host="*.example.com"),
    ingress("shop/status", "Prefix /status status", host=None),
]

OTHER_KINDS = """\
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata: {name: web}
spec: {serviceName: web, path: /inner}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata: {name: web}
spec: {kongServiceName: web, hosts: [kong.example.org], paths: [/k, "/r/[0-9]+"], methods: [POST], protocols: [https]}
---
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata: {name: db}
spec: {type: network, port: 5432, service: {name: web, port: 80}}
"""

UNDER_NGINX = [
    ingress("a", "Prefix /a/ a", "Exact /b b", default="d", tls=[{"secretName": "s"}],
            annotations={NGINX + "app-root": "/b", NGINX + "from-to-www-redirect": "true",
                         NGINX + "server-alias": "*.example.net, ~^r[0-9]"}),
    ingress("canary", "Exact /b new", annotations={NGINX + "canary": "true", NGINX + "canary-weight": "5"}),
    ingress("r", "Regex /r(/|$)(.*) r", "Regex /q(?!x) q", host="r.test",
            annotations={NGINX + "rewrite-target": "/$2"}),
    ingress("m", "Prefix / m", host="m.test",
            annotations={NGINX + "permanent-redirect": "https://new.example"}),
]


def valid(document, schema):
    path = ROOT / "schemas" / f"{schema}.schema.json"
    rules = json.loads(path.read_text())
    jsonschema.Draft202012Validator(rules, resolver=jsonschema.RefResolver(path.as_uri(), rules)).validate(document)
    return document
