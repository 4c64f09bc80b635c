"""Small objects of Gateway API."""

from lint_support import thing

GROUP = "gateway.networking.k8s.io"
MINKE = "minke.org/gateway-controller"


def resource(kind, name, **spec):
    return thing(f"{GROUP}/v1", kind, name, spec={key: value for key, value in spec.items() if value is not None})


def gateway_class(name="minke", controller=MINKE):
    return resource("GatewayClass", name, controllerName=controller)


def listener(name="http", hostname=None, **more):
    """HTTPS if its name starts so. It admits every namespace."""
    made = {"name": name, "port": 80, "protocol": "HTTP", "allowedRoutes": {"namespaces": {"from": "All"}}}
    if name.startswith("https"):
        made |= {"port": 443, "protocol": "HTTPS", "tls": {"certificateRefs": [{"name": "cert"}]}}
    return {key: value for key, value in (made | {"hostname": hostname} | more).items() if value is not None}


def gateway(*listeners, name="infra/edge", class_name="minke", **spec):
    return resource("Gateway", name, gatewayClassName=class_name, listeners=list(listeners or [listener()]), **spec)


def parent(name="infra/edge", **more):
    namespace, _, name = name.rpartition("/")
    return {"name": name, **({"namespace": namespace} if namespace else {}), **more}


def pairs(values):
    """A value that starts with ~ is a regex."""
    return [{"name": name, "value": value.removeprefix("~"),
             **({"type": "RegularExpression"} if value[0] == "~" else {})}
            for name, value in values.items()]


def match(path="/", method=None, headers=None, query=None):
    """The path "=/a" is exact, "~/a" a regex and "/a" a prefix."""
    kind = {"=": "Exact", "~": "RegularExpression"}.get(path[0], "PathPrefix")
    made = {"path": {"type": kind, "value": path.lstrip("=~")}, "method": method,
            "headers": pairs(headers or {}), "queryParams": pairs(query or {})}
    return {key: value for key, value in made.items() if value}


def backend(name, **more):
    return {**parent(name), "port": 80, **more}


def rule(matched="/", *backends, filters=None, **more):
    made = {"matches": [match(matched) if isinstance(matched, str) else matched], "filters": filters, **more,
            "backendRefs": [backend(one) if isinstance(one, str) else one for one in backends]}
    return {key: value for key, value in made.items() if value}


def route(name, *rules, hosts=("shop.test",), parents=None, kind="HTTPRoute", created=None):
    made = resource(kind, name, parentRefs=[parent()] if parents is None else parents,
                    hostnames=list(hosts) or None, rules=list(rules))
    made["metadata"] |= {"creationTimestamp": created} if created else {}
    return made


def with_filter(kind, /, **settings):
    key = {"URLRewrite": "urlRewrite", "CORS": "cors"}.get(kind, kind[0].lower() + kind[1:])
    return {"type": kind, key: settings}


def grant(namespace, from_namespace, from_kind="HTTPRoute", to_kind="Service"):
    return resource("ReferenceGrant", f"{namespace}/grant", to=[{"group": "", "kind": to_kind}],
                    **{"from": [{"group": GROUP, "kind": from_kind, "namespace": from_namespace}]})
