"""The Secrets and ConfigMaps that the suite makes at run time."""

import ssl

from cryptography.hazmat.primitives.asymmetric import rsa

from cluster.objects import secret
from gateway_api.pki import Pair, bundle

INFRA, APP, WEB = (f"gateway-conformance-{name}" for name in ("infra", "app-backend", "web-backend"))
AUTHORITIES = [f"{INFRA}/{name}-ca-certificate" for name in (
    "tls-validity-checks", "tls-validity-checks-per-port", "tls-checks", "mismatch")] + [f"{WEB}/web-backend-cm"]
DEFAULT_CLIENTS, PER_PORT_CLIENTS, BACKENDS = AUTHORITIES[:3]
# OpenSSL takes no *.org, so the names that it stands for are listed.
ORG_NAMES = ["*.wildcard.org", "example.org", "second-example.org", "unknown-example.org", "https-listener.org"]
SECRETS = {  # Each with its authority and its names.
    f"{INFRA}/tls-validity-checks-certificate": (None, ORG_NAMES),
    f"{WEB}/certificate": (None, ["*"]),
    f"{INFRA}/tls-validity-checks-client-certificate": (DEFAULT_CLIENTS, ["client"]),
    f"{INFRA}/tls-validity-checks-per-port-client-certificate": (PER_PORT_CLIENTS, ["client"]),
    f"{INFRA}/tls-checks-certificate": (
        BACKENDS, ["abc.example.com", "other.example.com", "spiffe://abc.example.com/test-identity"]),
    f"{INFRA}/tls-checks-client-certificate": (BACKENDS, ["client"]),
    f"{INFRA}/tls-passthrough-checks-certificate": (BACKENDS, ["abc.example.com"]),
    f"{APP}/tls-passthrough-checks-certificate": (BACKENDS, ["abc.example.com"]),
    f"{INFRA}/tls-terminate-checks-certificate": (BACKENDS, ["tls.example.com"]),
}


class Certificates:
    def __init__(self, folder):
        self.folder = folder
        self.pairs = {name: Pair() for name in AUTHORITIES}
        for name, (authority, names) in SECRETS.items():
            pair = self.pairs[name] = Pair(*names, issuer=self.pairs.get(authority), common_name=name.split("/")[1],
                                           key=rsa.generate_private_key(65537, 2048))
            self._file(name).write_text(pair.pem + pair.key_pem)

    def _file(self, name):
        return self.folder / (name.replace("/", ".") + ".pem")

    def config_map(self, name, authority):
        return bundle(name, self.pairs[authority])

    def objects(self):
        return [*(self.config_map(name, name) for name in AUTHORITIES),
                *(secret(name, self.pairs[name].pem, self.pairs[name].key_pem) for name in SECRETS)]

    def server(self, name, verifies_clients=False):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._file(name))
        context.sni_callback = lambda connection, sni, _: setattr(connection, "sni", sni)
        if verifies_clients:
            context.load_verify_locations(cadata=self.pairs[BACKENDS].pem)
            context.verify_mode = ssl.CERT_OPTIONAL
        return context

    def client(self, name=None):
        """It verifies the server's certificate, and presents the Secret of this name."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        for trusted in (BACKENDS, f"{INFRA}/tls-validity-checks-certificate"):
            context.load_verify_locations(cadata=self.pairs[trusted].pem)
        if name:
            context.load_cert_chain(self._file(name))
        return context
