"""What every proxy is set up from."""

from dataclasses import dataclass, field
from pathlib import Path

from .processes import free_port
from .tables import Table


@dataclass
class Backends:
    ports: list[int]
    tls_port: int
    keys: Path  # A folder with tls.crt and tls.key, which the backend and the proxies all show.


@dataclass
class Site:
    """Where one proxy runs."""
    folder: Path
    table: Table
    backends: Backends
    port: int = field(default_factory=free_port)
    tls_port: int = field(default_factory=free_port)
    h2c_port: int = field(default_factory=free_port)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    @property
    def has_tls(self) -> bool:
        """Only with one host, since nginx would load the certificate for each. With it comes h2c."""
        return len(self.table.by_host()) == 1

    @property
    def backend_ports(self) -> list[int]:
        return [self.backends.tls_port] if self.table.has_backend_tls else self.backends.ports
