"""Raw TCP peers, so that one thread can play both the client and the backend of a scenario."""

import ctypes
import select
import socket
import struct
from dataclasses import dataclass, field

PATIENCE = 20  # Seconds. Only a failing test waits this long.


def as_bytes(data):
    return data.encode("latin-1") if isinstance(data, str) else data


def head(first_line, *fields):
    return "".join(line + "\r\n" for line in (first_line, *fields, ""))


def request(target="/", *fields, method="GET", host="example.com", body=None):
    length = [] if body is None else [f"Content-Length: {len(body)}"]
    return as_bytes(head(f"{method} {target} HTTP/1.1", f"Host: {host}", *fields, *length)) + as_bytes(body or "")


def response(body="", *fields, status="200 OK"):
    return as_bytes(head(f"HTTP/1.1 {status}", *fields, f"Content-Length: {len(body)}")) + as_bytes(body)


@dataclass
class Message:
    line: str
    fields: list
    body: bytes = b""
    trailers: list = field(default_factory=list)

    @property
    def status(self):
        return int(self.line.split(" ")[1])

    @property
    def target(self):
        return self.line.split(" ")[1]

    def all(self, name):
        return [value for key, value in self.fields if key == name.lower()]

    def __getitem__(self, name):
        """The value of a field that occurs at most once."""
        values = self.all(name)
        assert len(values) <= 1, f"{name} is repeated: {values}"
        return values[0] if values else None


class Wire:
    """One connection. Reading past its end raises EOFError, and a reset ConnectionResetError."""

    def __init__(self, sock):
        self.socket = sock
        self.socket.settimeout(PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unread = b""

    def send(self, *pieces):
        self.socket.sendall(b"".join(map(as_bytes, pieces)))
        return self

    def send_until_blocked(self, most=256 << 20):
        """Sends zeros until nothing is taken for a while, and returns how many."""
        sent = 0
        while select.select([], [self.socket], [], 0.3)[1]:
            sent += self.socket.send(bytes(16384))
            assert sent < most, "there is no back-pressure"
        return sent

    def _fill(self):
        data = self.socket.recv(1 << 18)
        if not data:
            raise EOFError(f"closed, with {self.unread[:200]!r} unread")
        self.unread += data

    def read(self, size):
        pieces = []
        while size > 0:
            if not self.unread:
                self._fill()
            pieces.append(self.unread[:size])
            self.unread = self.unread[size:]
            size -= len(pieces[-1])
        return b"".join(pieces)

    def read_line(self):
        while b"\r\n" not in self.unread:
            self._fill()
        line, self.unread = self.unread.split(b"\r\n", 1)
        return line.decode("latin-1")

    def read_to_end(self):
        data, self.unread = self.unread, b""
        return data + b"".join(iter(lambda: self.socket.recv(1 << 18), b""))

    def _read_fields(self):
        pairs = (line.split(":", 1) for line in iter(self.read_line, ""))
        return [(name.lower(), value.removeprefix(" ")) for name, value in pairs]

    def read_head(self):
        return Message(self.read_line(), self._read_fields())

    def read_chunk(self):
        data = self.read(int(self.read_line(), 16))
        assert not data or self.read(2) == b"\r\n"
        return data

    def read_body(self, message):
        if message["transfer-encoding"] == "chunked":
            message.body = b"".join(iter(self.read_chunk, b""))
            message.trailers = self._read_fields()
        else:
            message.body = self.read(int(message["content-length"] or 0))
        return message

    def read_message(self):
        return self.read_body(self.read_head())

    def ask(self, *args, **options):
        return self.send(request(*args, **options)).read_message()

    def answer(self, *args, **options):
        """Reads a request, responds, and returns the request."""
        message = self.read_message()
        self.send(response(*args, **options))
        return message

    def is_closed(self):
        """Waits for the end, and is true if nothing came before it."""
        try:
            return self.read_to_end() == b""
        except ConnectionResetError:
            return True

    def half_close(self):
        self.socket.shutdown(socket.SHUT_WR)

    def close(self):
        self.socket.close()

    def reset(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.socket.close()


def narrow(sock):
    """With small segments and a small buffer, the sender's kernel takes only some tens of KiB. Call it unconnected."""
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    return sock


def drop_packets(sock):
    """With a filter that takes nothing, the socket is as silent as a lost machine."""
    attach_filter = 26
    take_nothing = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))
    program = struct.pack("HP", 1, ctypes.addressof(take_nothing))
    sock.setsockopt(socket.SOL_SOCKET, attach_filter, program)


class Port:
    """A loopback port. Until it listens, it refuses connections, and nothing else can take it."""

    def __init__(self, host="127.0.0.1", port=0):
        self.socket = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        self.socket.settimeout(PATIENCE)
        self.socket.bind((host, port))
        self.port = self.socket.getsockname()[1]
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        self.wires = []

    def listen(self):
        self.socket.listen(1024)
        return self

    def ignore_connections(self):
        """Fills its queue, so that connecting to it hangs."""
        self.socket.listen(0)
        self.wires.append(Wire(socket.create_connection(self.socket.getsockname()[:2])))
        return self

    def accept(self):
        self.wires.append(Wire(self.socket.accept()[0]))
        return self.wires[-1]

    def close(self):
        for wire in self.wires:
            wire.close()
        self.socket.close()


RESERVED = []


def free_port():
    """A port for a server that sets SO_REUSEADDR. It stays bound, so that the kernel gives it to no other."""
    RESERVED.append(port := Port())
    port.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    return port.port
