"""Small objects and checks that the tests of lint share."""

import base64
import datetime
import json

import jsonschema
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from support import ROOT

NGINX = "nginx.ingress.kubernetes.io/"


def schema(name):
    return json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())


def lint(minke, *documents, flags=(), status=None):
    """The findings on the documents, as one file."""
    report = minke.json("lint", minke.write("in.yaml", *documents), *flags, status=status)
    jsonschema.validate(report, schema("lint"))
    return report["findings"]


def rules(findings):
    return [finding["rule"] for finding in findings]


def thing(api_version, kind, name, annotations=None, **body):
    namespace, _, name = name.rpartition("/")
    metadata = {"name": name, "namespace": namespace, "annotations": annotations}
    return {"apiVersion": api_version, "kind": kind, "metadata": {k: v for k, v in metadata.items() if v}, **body}


def service(name, annotations=None, **port):
    return thing("v1", "Service", name, annotations, spec={"ports": [{"port": 80, **port}]})


def ingress_class(name, controller, default=False):
    annotations = {"ingressclass.kubernetes.io/is-default-class": "true"} if default else None
    return thing("networking.k8s.io/v1", "IngressClass", name, annotations, spec={"controller": controller})


def kong_service(name, service_name):
    return thing("k8s.cdiscount.com/v1alpha1", "KongService", name, spec={"serviceName": service_name})


def kong_route(name, target, *paths, hosts=("example.com",), **spec):
    spec = {"kongServiceName": target, "hosts": list(hosts), "paths": list(paths), **spec}
    return thing("k8s.cdiscount.com/v1alpha1", "KongRoute", name, spec=spec)


def point(name, url="/*", target=None, **spec):
    path_map = {"example.com": [{"url": url, "service": target or {"name": "web", "port": 80}}]}
    return thing("minke.org/v1alpha1", "IngressPoint", name, spec={"host": "example.com", "pathMap": path_map, **spec})


def stream(name, **spec):
    return thing("minke.org/v1alpha1", "IngressPoint", name, spec={"type": "network", **spec})


def claim(name, address):
    return thing("minke.org/v1alpha1", "Claim", name, spec={"class": "edge", "address": address})


def tls(secret_name, *hosts):
    return [{"hosts": list(hosts or ["example.com"]), "secretName": secret_name}]


def key_pair(*names, days=(-30, 60)):
    """A certificate and its key in PEM. `days` counts from today to each end of its life."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    start, end = (datetime.datetime.utcnow() + datetime.timedelta(days=count) for count in days)
    alternatives = x509.SubjectAlternativeName([x509.DNSName(name) for name in names or ["example.com"]])
    certificate = x509.CertificateBuilder(subject, subject, key.public_key(), 1, start, end).add_extension(
        alternatives, False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    return certificate.public_bytes(pem), key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def weak_chain(*names):
    """A pair that fits, but whose chain OpenSSL refuses: the authority's key has 512 bits."""
    key = rsa.generate_private_key(65537, 512)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "authority")])
    now = datetime.datetime.utcnow()
    authority = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now).sign(key, hashes.SHA256())
    certificate, own_key = key_pair(*names)
    return certificate + authority.public_bytes(serialization.Encoding.PEM), own_key


def secret(name, certificate=None, key=None, annotations=None):
    data = {field: base64.b64encode(value).decode()
            for field, value in (("tls.crt", certificate), ("tls.key", key)) if value is not None}
    return thing("v1", "Secret", name, annotations, data=data)
