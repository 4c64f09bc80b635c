"""Certificate authorities of a test's own, and TLS peers that use what they sign."""

import datetime
import ssl

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from lint_support import thing

PEM = serialization.Encoding.PEM


class Pair:
    """A certificate and its key. Without names it is an authority, and without an issuer it signs itself."""

    def __init__(self, *names, issuer=None, days=(-1, 1), usage=None, key=None, common_name=None):
        self.key = key or ec.generate_private_key(ec.SECP256R1())
        serial = x509.random_serial_number()
        self.subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name or str(serial))])
        signer = issuer or self
        start, end = (datetime.datetime.utcnow() + datetime.timedelta(days=count) for count in days)
        made = x509.CertificateBuilder(signer.subject, self.subject, self.key.public_key(), serial, start, end)
        made = made.add_extension(x509.BasicConstraints(not names, None), True)
        if names:
            made = made.add_extension(x509.SubjectAlternativeName(
                [(x509.UniformResourceIdentifier if ":" in name else x509.DNSName)(name) for name in names]), False)
        if usage:
            made = made.add_extension(x509.ExtendedKeyUsage([usage]), False)
        certificate = made.sign(signer.key, hashes.SHA256())
        self.der = certificate.public_bytes(serialization.Encoding.DER)
        self.pem = certificate.public_bytes(PEM).decode()
        self.chain = self.pem + issuer.chain if issuer else ""  # Without the root.
        self.key_pem = self.key.private_bytes(
            PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode()

    def issue(self, *names, **options):
        return Pair(*names, issuer=self, **options)

    def save(self, stage, secret):
        """As the Secret NAMESPACE/NAME under --tls-dir."""
        folder = stage.folder / "tls" / secret
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "tls.key").write_text(self.key_pem)
        (folder / "tls.crt").write_text(self.chain or self.pem)
        return self

    def load_into(self, stage, context):
        path = stage.new_path("pem")
        path.write_text((self.chain or self.pem) + self.key_pem)
        context.load_cert_chain(path)
        return context


def bundle(name, *authorities):
    return thing("v1", "ConfigMap", name, data={"ca.crt": "".join(one.pem for one in authorities)})


def refs(*names, kind="ConfigMap"):
    return [{"group": "", "kind": kind, "name": name} for name in names]


def tls_server(stage, pair, clients=None):
    """Its `names` are the server names that clients have sent. `clients` is the authority that they need."""
    context = pair.load_into(stage, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    context.set_alpn_protocols(["h2", "http/1.1"])
    names = context.names = []
    context.sni_callback = lambda _socket, name, _context: names.append(name)
    if clients:
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(cadata=clients.pem)
    return context
