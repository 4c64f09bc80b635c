"""Valid objects of Gateway API that between them use every field, and seeded changes to them."""

import copy
import json

import yaml

from mutations import odd_text, slots

V1 = "gateway.networking.k8s.io/v1"
PARENTS = """
parentRefs:
- {name: edge, sectionName: http}
- {name: edge, sectionName: https, port: 443, kind: Gateway, group: gateway.networking.k8s.io}
- {name: edge, namespace: infra}
"""
LISTENERS = """
listeners:
- name: http
  port: 80
  protocol: HTTP
  allowedRoutes:
    kinds: [{group: gateway.networking.k8s.io, kind: HTTPRoute}]
    namespaces:
      from: Selector
      selector: {matchLabels: {team: shop}, matchExpressions: [{key: tier, operator: In, values: [web]}]}
- {name: other, port: 80, protocol: HTTP, hostname: a.example.com}
- name: https
  port: 443
  protocol: HTTPS
  hostname: "*.example.com"
  tls: {mode: Terminate, certificateRefs: [{group: "", kind: Secret, name: cert, namespace: infra}]}
- {name: managed, port: 8443, protocol: HTTPS, tls: {options: {example.com/certificate: a}}}
- {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}
- {name: tcp, port: 5432, protocol: TCP}
"""
STREAM = "rules: [{name: all, backendRefs: [{name: db, port: 5432, weight: 2}, {name: b, kind: Pool}]}]"
HEADERS = "{set: [{name: A, value: a}, {name: B, value: b}], add: [{name: C, value: c}], remove: [D, E]}"
CA = '{group: "", kind: ConfigMap, name: ca}'
SPECS = [
    ("GatewayClass", "{controllerName: example.com/gateway, description: a, "
                     "parametersRef: {group: example.com, kind: Config, name: a, namespace: infra}}"),
    ("Gateway", "gatewayClassName: edge" + LISTENERS),
    ("Gateway", f"""
gatewayClassName: edge
listeners: [{{name: http, port: 80, protocol: example.com/quic}}]
addresses: [{{value: 192.0.2.1}}, {{type: IPAddress, value: "2001:db8::1"}}, {{type: Hostname, value: a.example.com}},
            {{type: example.com/pool, value: a}}]
allowedListeners: {{namespaces: {{from: Same}}}}
infrastructure: {{labels: {{example.com/a: b}}, annotations: {{a: b}}, parametersRef: {CA}}}
tls:
  backend: {{clientCertificateRef: {{name: client}}}}
  frontend:
    default: {{validation: {{mode: AllowValidOnly, caCertificateRefs: [{CA}]}}}}
    perPort: [{{port: 443, tls: {{}}}}, {{port: 80, tls: {{validation: {{caCertificateRefs: [{CA}]}}}}}}]
"""),
    ("ListenerSet", "parentRef: {name: edge, namespace: infra, kind: Gateway}" + LISTENERS),
    ("HTTPRoute", PARENTS + """
hostnames: [a.example.com, "*.example.org"]
rules:
- name: api
  matches:
  - {path: {type: Exact, value: /a%20b}, method: GET, headers: [{name: A, value: a}, {name: B, value: b, type: Exact}]}
  - {path: {type: RegularExpression, value: "/a+"}, queryParams: [{name: q, value: a, type: RegularExpression}]}
  backendRefs: [{name: web, port: 80, weight: 1, namespace: shop, group: "", kind: Service}]
  timeouts: {request: 1m30s, backendRequest: 90000ms}
"""),
    ("HTTPRoute", """
rules:
- matches: [{path: {type: PathPrefix, value: /old}}]
  filters:
  - type: RequestRedirect
    requestRedirect: {scheme: https, hostname: a.example.com, port: 443, statusCode: 301,
                      path: {type: ReplacePrefixMatch, replacePrefixMatch: /new}}
- matches: [{path: {value: /a}}]
  backendRefs:
  - name: web
    port: 80
    filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}]
- filters: [{type: URLRewrite, urlRewrite: {hostname: b, path: {type: ReplaceFullPath, replaceFullPath: /b}}}]
"""),
    ("HTTPRoute", f"""
rules:
- filters:
  - {{type: RequestHeaderModifier, requestHeaderModifier: {HEADERS}}}
  - {{type: ResponseHeaderModifier, responseHeaderModifier: {{remove: [A]}}}}
  - {{type: RequestMirror, requestMirror: {{backendRef: {{name: a, port: 80}}, percent: 10}}}}
  - type: RequestMirror
    requestMirror: {{backendRef: {{name: b, port: 80}}, fraction: {{numerator: 101, denominator: 1000}}}}
  - {{type: ExtensionRef, extensionRef: {{group: example.com, kind: Auth, name: a}}}}
  - type: CORS
    cors: {{allowOrigins: ["https://*.example.com:8443", "http://a"], allowMethods: [GET, PUT], allowHeaders: ["*"],
           exposeHeaders: [A, B], allowCredentials: true, maxAge: 60}}
"""),
    ("GRPCRoute", PARENTS + f"""
hostnames: [a.example.com]
rules:
- name: cart
  matches:
  - {{method: {{service: shop.v1.Cart, method: Add}}, headers: [{{name: A, value: a}}]}}
  - {{method: {{type: RegularExpression, service: "shop.*"}}}}
  filters: [{{type: RequestHeaderModifier, requestHeaderModifier: {HEADERS}}}]
  backendRefs:
  - {{name: cart, port: 80, filters: [{{type: RequestMirror, requestMirror: {{backendRef: {{name: a, port: 80}}}}}}]}}
"""),
    ("TLSRoute", PARENTS + "hostnames: [a.example.com, '*.example.org']\n" + STREAM),
    ("TCPRoute", PARENTS + STREAM),
    ("ReferenceGrant", "{from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}], "
                       "to: [{group: '', kind: Service, name: web}]}"),
    ("BackendTLSPolicy", f"""
targetRefs: [{{group: "", kind: Service, name: web, sectionName: a}}, {{group: "", kind: Service, name: web,
              sectionName: b}}]
validation:
  hostname: web.example.com
  caCertificateRefs: [{CA}]
  subjectAltNames: [{{type: Hostname, hostname: "*.example.com"}}, {{type: URI, uri: "spiffe://example.com/web"}}]
options: {{example.com/a: b}}
"""),
    ("BackendTLSPolicy", "{targetRefs: [{group: '', kind: Service, name: web}], "
                         "validation: {hostname: web, wellKnownCACertificates: System}}"),
]


def gateway_object(kind, spec, name="demo", version=V1):
    """The spec is YAML, and the name may be "namespace/name"."""
    namespace, _, name = name.rpartition("/")
    metadata = {"name": name, **({"namespace": namespace} if namespace else {})}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": yaml.safe_load(spec)}


SAMPLES = [gateway_object(kind, spec) for kind, spec in SPECS]
NUMBERS = [-1, 0, 1, 80, 100, 101, 302, 304, 308, 443, 65535, 65536, 10**6, 10**6 + 1, 2**31 - 1, 2**31, 1.5, "80"]
WORDS = ["", "*", "HTTP", "HTTPS", "TLS", "TCP", "UDP", "Terminate", "Passthrough", "Exact", "PathPrefix", "None",
         "RegularExpression", "Hostname", "IPAddress", "URI", "ReplaceFullPath", "URLRewrite", "RequestRedirect",
         "CORS", "Service", "192.0.2.1", "192.0.02.1", "::ffff:192.0.2.1", "fe80::1%a", "0s", "91s", "1h1m1s1ms1h",
         "/a/..", "/a//b", "/%4", "/a?b", "a.b/C", "a_b", "a://", "https://*", "http://a/"]
LENGTHS = [63, 64, 65, 253, 254, 255, 256, 257, 1024, 1025, 4096, 4097]
COUNTS = [0, 2, 5, 6, 8, 9, 10, 16, 17, 32, 33, 64, 65]
ENTRIES = [(key, container[key]) for sample in SAMPLES for container, key in slots(sample["spec"])
           if isinstance(key, str)]


def numbered(value, number):
    """A copy that differs in what must be unique."""
    if isinstance(value, str):
        return f"{value}{number}"
    if not isinstance(value, dict):
        return value
    return {key: numbered(item, number) if key == "name" else copy.deepcopy(item) for key, item in value.items()}


def other_value(rng, value):
    """Mostly of the same type, since a wrong type hides every other rule."""
    if rng.random() < 0.08:
        return rng.choice([None, True, 1, "a", [], {}, [None]])
    if isinstance(value, str):
        return rng.choice([rng.choice(WORDS), rng.choice(WORDS), odd_text(rng), value + odd_text(rng),
                           odd_text(rng) + value, value.ljust(rng.choice(LENGTHS), rng.choice("aaé"))])
    if isinstance(value, list) and value:
        count = rng.choice(COUNTS)
        return rng.choice([value + [copy.deepcopy(rng.choice(value))], [numbered(value[0], n) for n in range(count)]])
    if isinstance(value, dict):
        # A field that stands beside one of these somewhere, and so may clash with the rest.
        relatives = [other for _, other in ENTRIES if isinstance(other, dict) and other.keys() & value.keys()]
        key, item = rng.choice(list(rng.choice(relatives).items()) if relatives else ENTRIES)
        return {**value, **({key: copy.deepcopy(item)} if rng.random() < 0.9 else {odd_text(rng): "a"})}
    return rng.choice(NUMBERS)


def with_odd_values(rng):
    manifest = copy.deepcopy(rng.choice(SAMPLES))
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        container, key = rng.choice([(manifest, "spec"), *slots(manifest["spec"])])
        if rng.random() < 0.2:
            del container[key]
        else:
            container[key] = other_value(rng, container[key])
        if not isinstance(manifest.get("spec"), dict):
            break
    return json.dumps(manifest)
