"""The Secrets and ConfigMaps that the suite makes at run time."""

import datetime
import ssl

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from cluster.objects import make, secret

INFRA, APP, WEB = (f"gateway-conformance-{name}" for name in ("infra", "app-backend", "web-backend"))
AUTHORITIES = [f"{INFRA}/{name}-ca-certificate" for name in (
    "tls-validity-checks", "tls-validity-checks-per-port", "tls-checks", "mismatch")] + [f"{WEB}/web-backend-cm"]
DEFAULT_CLIENTS, PER_PORT_CLIENTS, BACKENDS = AUTHORITIES[:3]
# OpenSSL takes no *.org, so the names that it stands for are listed.
ORG_NAMES = ["*.wildcard.org", "example.org", "second-example.org", "unknown-example.org", "https-listener.org"]
SECRETS = {  # Each with its authority and its names.
    f"{INFRA}/tls-validity-checks-certificate": (None, ORG_NAMES),
    f"{WEB}/certificate": (None, ["*"]),
    f"{INFRA}/tls-validity-checks-client-certificate": (DEFAULT_CLIENTS, []),
    f"{INFRA}/tls-validity-checks-per-port-client-certificate": (PER_PORT_CLIENTS, []),
    f"{INFRA}/tls-checks-certificate": (
        BACKENDS, ["abc.example.com", "other.example.com", "spiffe://abc.example.com/test-identity"]),
    f"{INFRA}/tls-checks-client-certificate": (BACKENDS, []),
    f"{INFRA}/tls-passthrough-checks-certificate": (BACKENDS, ["abc.example.com"]),
    f"{APP}/tls-passthrough-checks-certificate": (BACKENDS, ["abc.example.com"]),
    f"{INFRA}/tls-terminate-checks-certificate": (BACKENDS, ["tls.example.com"]),
}


class Pair:
    """A certificate and its key. Its common name is the name of its object."""

    def __init__(self, name, issuer=None, names=(), is_authority=False):
        self.key = ec.generate_private_key(ec.SECP256R1()) if is_authority else rsa.generate_private_key(65537, 2048)
        self.subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name.partition("/")[2])])
        issuer = issuer or self
        now, day = datetime.datetime.utcnow(), datetime.timedelta(days=1)
        builder = x509.CertificateBuilder(
            issuer.subject, self.subject, self.key.public_key(), x509.random_serial_number(), now - day, now + day
        ).add_extension(x509.BasicConstraints(is_authority, None), True)
        if names:
            builder = builder.add_extension(x509.SubjectAlternativeName(
                [(x509.UniformResourceIdentifier if "://" in one else x509.DNSName)(one) for one in names]), False)
        pem = serialization.Encoding.PEM
        self.certificate = builder.sign(issuer.key, hashes.SHA256()).public_bytes(pem).decode()
        self.private = self.key.private_bytes(
            pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode()


class Certificates:
    def __init__(self, folder):
        self.folder = folder
        self.pairs = {name: Pair(name, is_authority=True) for name in AUTHORITIES}
        for name, (authority, names) in SECRETS.items():
            pair = self.pairs[name] = Pair(name, self.pairs.get(authority), names)
            self._file(name).write_text(pair.certificate + pair.private)

    def _file(self, name):
        return self.folder / (name.replace("/", ".") + ".pem")

    def config_map(self, name, authority):
        return make("v1", "ConfigMap", name, data={"ca.crt": self.pairs[authority].certificate})

    def objects(self):
        return [*(self.config_map(name, name) for name in AUTHORITIES),
                *(secret(name, self.pairs[name].certificate, self.pairs[name].private) for name in SECRETS)]

    def server(self, name, verifies_clients=False):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self._file(name))
        context.sni_callback = lambda connection, sni, _: setattr(connection, "sni", sni)
        if verifies_clients:
            context.load_verify_locations(cadata=self.pairs[BACKENDS].certificate)
            context.verify_mode = ssl.CERT_OPTIONAL
        return context

    def client(self, name=None):
        """It verifies the server's certificate, and presents the Secret of this name."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        for trusted in (BACKENDS, f"{INFRA}/tls-validity-checks-certificate"):
            context.load_verify_locations(cadata=self.pairs[trusted].certificate)
        if name:
            context.load_cert_chain(self._file(name))
        return context
