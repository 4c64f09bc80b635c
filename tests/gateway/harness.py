"""Sets the stage for a scenario: backends, a gateway in front of them, and clients."""

import contextlib
import json
import os
import re
import resource
import signal
import socket
import ssl
import subprocess
import threading
import time
from pathlib import Path

from gateway.wire import PATIENCE, Port, Wire, free_port, request, response
from support import BUILD, Minke, ingress, program


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.005)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def service(name, port=80, **port_fields):
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name},
            "spec": {"ports": [{"port": port, **port_fields}]}}


def point(name, kind="network", **spec):
    if kind == "network":
        spec["service"] = {"name": name, "port": 80}
    return {"apiVersion": "v1", "kind": "IngressPoint", "metadata": {"name": name, "type": kind}, "spec": spec}


class Echo(Port):
    """A backend that answers every request with its own name and the request, as JSON."""

    def __init__(self, name, **where):
        super().__init__(**where)
        self.name = name
        self.resetting = False  # It then reads each request, and resets the connection.
        self.requests = 0
        self.listen().socket.settimeout(None)
        threading.Thread(target=self._accept_all, daemon=True).start()

    def _accept_all(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=[self.accept()], daemon=True).start()

    def _serve(self, wire):
        wire.socket.settimeout(None)
        with contextlib.suppress(OSError, EOFError), wire.socket:
            while True:
                got = wire.read_message()
                self.requests += 1
                if self.resetting:
                    return wire.reset()
                seen = {"name": self.name, "line": got.line, "fields": dict(got.fields), "size": len(got.body)}
                wire.send(response(json.dumps(seen), "Content-Type: application/json"))

    def close(self):
        for sock in [self.socket, *(wire.socket for wire in self.wires)]:
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)
        super().close()


def echoed(message):
    assert message.status == 200, message
    return json.loads(message.body)


@contextlib.contextmanager
def held_up(gateway):
    """All that happens in its block reaches the gateway in one turn, in that order."""
    gateway.process.send_signal(signal.SIGSTOP)
    try:
        threads = list(Path(f"/proc/{gateway.pid}/task").glob("*/status"))
        wait_until(lambda: all("(stopped)" in thread.read_text() for thread in threads))
        yield
    finally:
        gateway.process.send_signal(signal.SIGCONT)


class Gateway:
    """A running minke-serve. `ports` has "HTTP", "TLS" and "admin", as far as it listens."""

    def __init__(self, stage, artifact, flags, prefix=()):
        self.stage = stage
        self.artifact = artifact
        self.bystander = None
        self.log_path = stage.new_path("log")
        with self.log_path.open("w") as log:
            command = [*prefix, BUILD / "minke-serve", artifact, *map(str, flags)]
            self.process = subprocess.Popen(command, cwd=stage.folder, stderr=log)
        self.pid = self.process.pid
        stage.cleanup.callback(self.stop)
        self.wait_for_log("ready: ")
        self.ports = {what: int(port) for what, port in re.findall(r"listening for (\w+) on \S+:(\d+)", self.log)}

    @property
    def log(self):
        return self.log_path.read_text()

    def wait_for_log(self, text, times=1):
        wait_until(lambda: self.log.count(text) >= times or self.process.poll() is not None, f"{text!r} in the log")
        assert self.log.count(text) >= times, self.log

    def url(self, path="/", listener="HTTP"):
        return f"{'https' if listener == 'TLS' else 'http'}://127.0.0.1:{self.ports[listener]}{path}"

    def connect(self, listener="HTTP", host="127.0.0.1"):
        """`listener` may also be a port's number."""
        sock = socket.create_connection((host, self.ports.get(listener, listener)), PATIENCE)
        return Wire(self.stage.cleanup.enter_context(sock))

    def connect_tls(self, name="example.com", alpn=None, context=None, session=None, wire=None):
        context = context or tls_client(alpn)
        sock = context.wrap_socket((wire or self.connect("TLS")).socket, server_hostname=name, session=session)
        return Wire(self.stage.cleanup.enter_context(sock))

    def get(self, *args, listener="HTTP", **options):
        with contextlib.closing(self.connect(listener)) as wire:
            return wire.ask(*args, **options)

    def catch_up(self):
        """Returns once a gateway with one worker has dealt with all that it was sent before."""
        self.bystander = self.bystander or self.connect()
        for _ in range(2):  # The first may share a turn with what came before it.
            assert self.bystander.ask("*", method="OPTIONS").status == 200

    def has_not_dialled(self, backend):
        """Sends one more request. True if that is what the next connection to `backend` carries."""
        self.connect().send(request("/marker"))
        return backend.accept().read_head().target.endswith("/marker")

    @contextlib.contextmanager
    def reloading(self, outcome="reloaded "):
        """Waits, after its block, for the log to tell of one more reload."""
        before = self.log.count(outcome)
        yield
        self.wait_for_log(outcome, before + 1)

    def reload(self, *objects, **backends):
        with self.reloading():
            self.stage.compile(*objects, output=self.artifact, **backends)

    def memory(self, measure="VmRSS"):
        return int(re.search(rf"{measure}:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1]) << 10

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.pid}/fd"))

    @contextlib.contextmanager
    def without_descriptors(self):
        """Within its block, the gateway can open nothing."""
        limits = resource.prlimit(self.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(self.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
        yield
        resource.prlimit(self.pid, resource.RLIMIT_NOFILE, limits)

    def mapped_tables(self):
        maps = Path(f"/proc/{self.pid}/maps").read_text().splitlines()
        return len({line.split()[4] for line in maps if "memfd:" in line})

    def stop(self):
        """A second signal skips the drain. Any crash or sanitizer's report fails the test here."""
        self.process.send_signal(signal.SIGTERM)
        self.process.send_signal(signal.SIGINT)
        try:
            assert self.process.wait(PATIENCE) == 0, self.log
        finally:
            self.process.kill()


def tls_client(alpn=None):
    """Trusts any certificate: tests compare the one that they get."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    if alpn:
        context.set_alpn_protocols(alpn)
    return context


class Stage:
    """Owns all that a scenario starts. `flags` go to every gateway."""

    def __init__(self, folder, flags=()):
        self.folder = folder
        self.flags = flags
        self.minke = Minke(folder)
        self.cleanup = contextlib.ExitStack()
        self.files = 0
        (folder / "tls").mkdir(exist_ok=True)

    def close(self):
        self.cleanup.close()

    def own(self, thing):
        self.cleanup.callback(thing.close)
        return thing

    def new_path(self, suffix):
        self.files += 1
        return self.folder / f"{self.files}.{suffix}"

    def backend(self, **where):
        """A backend that the test plays itself."""
        return self.own(Port(**where).listen())

    def dead_backend(self):
        return self.own(Port())

    def echo(self, name="web", **where):
        return self.own(Echo(name, **where))

    def start(self, command, port):
        """Starts another server, and returns its address once it listens."""
        process = subprocess.Popen(list(map(str, command)), cwd=self.folder, stdout=subprocess.DEVNULL)
        self.cleanup.callback(process.wait)
        self.cleanup.callback(process.terminate)
        wait_until(lambda: is_listening(port), command[0])
        return f"127.0.0.1:{port}"

    def nginx(self, server_block):
        port, config = free_port(), self.new_path("conf")
        temporary = "".join(f"{kind}_temp_path {self.folder}/{kind};"
                            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        config.write_text(f"""daemon off; master_process off; pid {config}.pid;
            events {{ worker_connections 8192; }}
            http {{ access_log off; keepalive_requests 100000000; {temporary}
                    server {{ listen 127.0.0.1:{port}; {server_block} }} }}""")
        return self.start([program("nginx"), "-p", self.folder, "-e", "stderr", "-c", config], port)

    def compile(self, *objects, output=None, options=(), **backends):
        """Each keyword is a Service's name, with a backend, an address, or a list of them."""
        output = output or self.new_path("minke")
        overrides = []
        for name, where in backends.items():
            addresses = [getattr(one, "address", one) for one in (where if isinstance(where, list) else [where])]
            overrides += ["--backend", f"{name}={','.join(addresses)}"]
        source = self.minke.write(self.new_path("yaml").name, *objects)
        self.minke("compile", source, "-o", output, *overrides, *options)
        return output

    def serve(self, artifact, *flags, listen="127.0.0.1:0", admin=0, workers=1, prefix=()):
        listen_flags = ["--listen", listen] if listen else []
        flags = [*listen_flags, "--admin", admin, "--workers", workers, *self.flags, *flags]
        return Gateway(self, artifact, flags, prefix)

    def gateway(self, backend, *flags, h2c=False, **options):
        """A gateway that sends every request to `backend`."""
        return self.serve(self.compile(*self.catch_all(h2c), web=backend), *flags, **options)

    @staticmethod
    def catch_all(h2c=False):
        return [ingress("all", default="web", host=None), service("web", appProtocol="grpc" if h2c else "http")]

    def certificate(self, secret, *names):
        """Writes tls/default/SECRET/tls.{crt,key}, and returns the certificate as a peer sees it."""
        folder = self.folder / "tls/default" / secret
        folder.mkdir(parents=True, exist_ok=True)
        run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
            "-subj", f"/CN={names[0]}", "-addext", "subjectAltName=" + ",".join(f"DNS:{n}" for n in names),
            "-keyout", folder / "tls.key", "-out", folder / "tls.crt")
        return ssl.PEM_cert_to_DER_cert((folder / "tls.crt").read_text())

    def tls_gateway(self, backend, *flags, **options):
        self.certificate("any", "example.com")
        return self.gateway(backend, *TLS_FLAGS, "--default-cert", "tls/default/any", *flags, **options)


TLS_FLAGS = ("--listen-tls", "127.0.0.1:0", "--tls-dir", "tls")


def run(name, *args, stdin=b""):
    """Runs a client that must succeed, and returns its output."""
    environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    done = subprocess.run([program(name), *map(str, args)], input=stdin, env=environment,
                          capture_output=True, timeout=3 * PATIENCE)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout
