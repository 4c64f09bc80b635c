"""Small objects of the kinds that a cluster holds. A name may be "namespace/name"."""

import base64


def plural_of(item):
    kind = item["kind"].lower()
    if kind.endswith("policy"):
        return kind[:-1] + "ies"
    return kind if kind == "endpoints" else kind + ("es" if kind.endswith("s") else "s")


def make(api_version, kind, name, annotations=None, labels=None, **body):
    namespace, _, name = name.rpartition("/")
    metadata = {"name": name, "namespace": namespace, "annotations": annotations, "labels": labels}
    return {"apiVersion": api_version, "kind": kind, "metadata": {k: v for k, v in metadata.items() if v}, **body}


DEFAULT_CLASS = make("networking.k8s.io/v1", "IngressClass", "minke",
                     spec={"controller": "minke.org/ingress-controller"},
                     annotations={"ingressclass.kubernetes.io/is-default-class": "true"})


def service(name, port=80, **spec):
    return make("v1", "Service", name, spec={"ports": [{"port": port}], **spec})


def endpoint_slice(name, port):
    """The API server takes a loopback address only as an FQDN."""
    return make("discovery.k8s.io/v1", "EndpointSlice", name,
                labels={"kubernetes.io/service-name": name.rpartition("/")[2]}, addressType="FQDN",
                ports=[{"name": "", "port": port}], endpoints=[{"addresses": ["127.0.0.1"]}])


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def secret(name, certificate="certificate", key="key", type="kubernetes.io/tls", **metadata):
    data = {"tls.crt": encoded(certificate), "tls.key": encoded(key)}
    return make("v1", "Secret", name, type=type, data=data, **metadata)


def kong_service(name, target="web", annotations=None, **spec):
    return make("k8s.cdiscount.com/v1alpha1", "KongService", name, annotations, spec={"serviceName": target, **spec})


def kong_route(name, target, annotations=None, **spec):
    return make("k8s.cdiscount.com/v1alpha1", "KongRoute", name, annotations,
                spec={"kongServiceName": target, "hosts": ["api.example.com"], "paths": ["/api"], **spec})


def point(name, host="point.example.com", backend=None, **spec):
    paths = [{"url": "/*", "service": backend or {"name": "web", "port": 80}}]
    spec = spec if spec.get("type") == "network" else {"pathMap": {host: paths}, **spec}
    return make("minke.org/v1alpha1", "IngressPoint", name, spec=spec)


def claim(name, address):
    return make("minke.org/v1alpha1", "Claim", name, spec={"class": "edge", "address": address})
