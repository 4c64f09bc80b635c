"""The backend of every proxy: one nginx, on the core that the load generators use."""

import subprocess
from pathlib import Path

from . import nginx
from .processes import Command, free_port
from .site import Backends
from .tables import BACKENDS, HOST, REWRITTEN

BODY_BYTES = 16 << 20
PAGE = "x" * 2000
PAGE_HEADERS = """default_type text/html; add_header Cache-Control "private, max-age=0"; add_header Vary Cookie;
    add_header ETag '"$connection_requests"'; add_header X-Content-Type-Options nosniff;"""


def prepare(folder: Path) -> Backends:
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", f"/CN={HOST}", "-addext", f"subjectAltName=DNS:{HOST}",
                    "-keyout", folder / "tls.key", "-out", folder / "tls.crt"], check=True, capture_output=True)
    (folder / "large").write_bytes(bytes(BODY_BYTES))
    return Backends([free_port() for _ in range(BACKENDS)], free_port(), folder)


def command(backends: Backends) -> Command:
    """Each port answers with its own number. A rewritten path gets a page too, and /large a large body."""
    folder = backends.keys
    listeners = [f"listen 127.0.0.1:{port};" for port in backends.ports]
    listeners[0] += f"listen 127.0.0.1:{backends.tls_port} ssl;"
    servers = "".join(f"""server {{ {listen}
        location / {{ return 200 b{n}; }}
        location {REWRITTEN}/items/ {{ {PAGE_HEADERS} return 200 b{n}{PAGE}; }}
        location /large {{ root {folder}; }} }}""" for n, listen in enumerate(listeners))
    return nginx.with_http_block(folder, f"""sendfile on; ssl_protocols TLSv1.3;
        ssl_certificate {folder}/tls.crt; ssl_certificate_key {folder}/tls.key; {servers}""")
