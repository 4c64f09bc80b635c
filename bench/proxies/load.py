"""The load generators, which share the core that the proxy does not use."""

import math
import os
import re
import signal
import socket
import ssl
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from .processes import LOAD_CORE, Command, Server, pinned
from .site import Site
from .tables import HOST, TENANT

CONNECTIONS = 64
MULTIPLEXED = ("--clients=8", f"--max-concurrent-streams={CONNECTIONS // 8}")
FIXED_RATE = 4000
HEADERS = ["User-Agent: bench/1.0", "Accept: */*", "Accept-Encoding: gzip"]
BROWSER_HEADERS = [
    "user-agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
    "accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8",
    "accept-encoding: gzip, deflate, br, zstd", "accept-language: en-GB,en;q=0.9,de;q=0.8",
    'sec-ch-ua: "Chromium";v="140", "Not=A?Brand";v="24"', "sec-ch-ua-mobile: ?0", 'sec-ch-ua-platform: "Linux"',
    "sec-fetch-dest: document", "sec-fetch-mode: navigate", "sec-fetch-site: same-origin", "priority: u=0, i",
    f"referer: https://{HOST}/search/results?q=blue+running+shoes&page=2", ": ".join(TENANT),
    f"cookie: session={'3f9a7c1e' * 16}", f"cookie: csrf={'Qm4xZ8' * 8}", "cookie: visitor=1.2.1830472651.1767225600",
    "cookie: consent=necessary%2Cstatistics%2Cmarketing"]

STARTED = "Main benchmark duration is started"  # What h2load says after its warm-up.
WRK_SCRIPT = """
local requests, sent = {}, 0
function init(args)
  for line in io.lines(args[1]) do
    local host, path = line:match("http://([^/]+)(.*)")
    requests[#requests + 1] = "GET " .. path .. " HTTP/1.1\\r\\nHost: " .. host .. "\\r\\n%s\\r\\n"
  end
end
function request()
  sent = sent + 1
  if sent == 2 then print("%s"); io.flush() end  -- The first call only checks the script.
  return requests[sent %% #requests + 1]
end
function done(summary, latency)
  local e = summary.errors
  print("RESULT", summary.requests, summary.duration, summary.bytes, latency:percentile(99),
        e.connect + e.read + e.write + e.status + e.timeout)
end
""" % ("".join(header + "\\r\\n" for header in HEADERS), STARTED)


@dataclass
class Turn:
    """One proxy's time under load."""
    site: Site
    server: Server
    urls: Path
    seconds: float


@dataclass
class Load:
    requests: int
    seconds: float
    cpu_seconds: float  # The proxy's.
    p99_us: float
    gibibytes: float = 0


def run(turn: Turn, command: Command, interrupt: bool = False) -> tuple[str, float]:
    """The generator's output, and the proxy's CPU time since the generator said that it had started, if it does."""
    output, before = "", turn.server.cpu_seconds()
    with subprocess.Popen(pinned(LOAD_CORE, command),
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as generator:
        end, deadline = (threading.Timer(turn.seconds, generator.send_signal, [signal.SIGINT]),
                         threading.Timer(turn.seconds + 60, generator.kill))
        try:
            deadline.start()
            for line in generator.stdout or ():
                output += line
                if line.startswith(STARTED):
                    before = turn.server.cpu_seconds()
                    if interrupt:
                        end.start()
            generator.wait()
        finally:
            end.cancel()
            deadline.cancel()
            generator.kill()
    if generator.returncode:
        raise failure(turn, output)
    return output, turn.server.cpu_seconds() - before


def failure(turn: Turn, output: str) -> RuntimeError:
    return RuntimeError(f"requests to {turn.site.folder.name} failed:\n{output}")


def wrk(turn: Turn, urls: Path, connections: int, secure: bool = False) -> Load:
    """wrk counts in whole seconds, but an interrupt ends it as its own time would."""
    origin = f"https://127.0.0.1:{turn.site.tls_port}" if secure else f"http://127.0.0.1:{turn.site.port}"
    output, cpu = run(turn, ["wrk", "-t1", f"-c{connections}", f"-d{math.ceil(turn.seconds) + 1}", "--timeout", "30s",
                             "-s", turn.site.write("wrk.lua", WRK_SCRIPT), origin, "--", urls], interrupt=True)
    requests, microseconds, size, p99, errors = map(int, output.split("RESULT")[1].split())
    if errors or not requests:
        raise failure(turn, output)
    return Load(requests, microseconds / 1e6, cpu, p99, size / 2**30)


def h2load(turn: Turn, port: int, *flags: str, headers: list[str] = HEADERS) -> Load:
    log = turn.site.write("latencies.tsv", "")  # h2load appends.
    output, cpu = run(turn, ["h2load", f"--connect-to=127.0.0.1:{port}",
                             f"--duration={turn.seconds * 1000:.0f}ms",
                             f"--input-file={turn.urls}", f"--log-file={log}",
                             *(f"--header={header}" for header in headers), *flags])
    counts = re.search(r"(\d+) succeeded, 0 failed, 0 errored", output)
    if not counts or counts[1] == "0" or ("--h1" not in flags and "Application protocol: h2" not in output):
        raise failure(turn, output)
    latencies = sorted(int(line.split()[2]) for line in log.read_text().splitlines())
    return Load(int(counts[1]), turn.seconds, cpu, latencies[len(latencies) * 99 // 100])


def http1(turn: Turn) -> Load:
    return wrk(turn, turn.urls, CONNECTIONS)


def every_url(turn: Turn) -> None:
    """Takes as long as that needs, so that a quick proxy is not made to touch more routes than a slow one."""
    while http1(turn).requests < turn.urls.read_text().count("\n"):
        turn.seconds *= 2


def over_tls(turn: Turn, *flags: str, headers: list[str] = HEADERS) -> Load:
    """The handshakes fall in the warm-up: together they can cost as much as thousands of requests."""
    return h2load(turn, turn.site.tls_port, "--warm-up-time=400ms", f"--base-uri=https://{HOST}", *flags,
                  headers=headers)


def tls(turn: Turn) -> Load:
    return over_tls(turn, "--h1", f"--clients={CONNECTIONS}")


def http2(turn: Turn) -> Load:
    return h2load(turn, turn.site.h2c_port, *MULTIPLEXED)


def browsers(turn: Turn) -> Load:
    return over_tls(turn, *MULTIPLEXED, headers=BROWSER_HEADERS)


def large_bodies(turn: Turn, secure: bool = False) -> Load:
    return wrk(turn, turn.site.write("large.txt", f"http://{HOST}/large\n"), 4, secure)


def large_bodies_over_tls(turn: Turn) -> Load:
    return large_bodies(turn, secure=True)


def visit(context: ssl.SSLContext, port: int, session: ssl.SSLSession | None) -> ssl.SSLSession | None:
    """One request on a connection of its own, which resumes `session` if there is one. Gives the next session."""
    with socket.create_connection(("127.0.0.1", port), timeout=30) as plain:
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with context.wrap_socket(plain, server_hostname=HOST, session=session) as secure:
            secure.sendall(f"GET / HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())
            if not secure.recv(4096).startswith(b"HTTP/1.1 200") or secure.session_reused != bool(session):
                raise RuntimeError(f"port {port} did not answer, or did not resume")
            return secure.session


def full_handshakes(turn: Turn, resume: bool = False) -> Load:
    context = ssl.create_default_context(cafile=turn.site.backends.keys / "tls.crt")
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.set_ecdh_curve("prime256v1")  # Whatever the system prefers. Python cannot name X25519.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {LOAD_CORE})
    session = visit(context, turn.site.tls_port, None)
    count, before, end = 0, turn.server.cpu_seconds(), time.monotonic() + turn.seconds
    while time.monotonic() < end:
        session = visit(context, turn.site.tls_port, session if resume else None)
        count += 1
    os.sched_setaffinity(0, cores)
    return Load(count, turn.seconds, turn.server.cpu_seconds() - before, p99_us=0)


def resumed_handshakes(turn: Turn) -> Load:
    return full_handshakes(turn, resume=True)


def fixed_rate(turn: Turn) -> Load:
    clients = 8
    load = h2load(turn, turn.site.port, "--h1", f"--clients={clients}", f"--rps={FIXED_RATE // clients}")
    if load.requests < 0.9 * FIXED_RATE * turn.seconds:  # A request that was never sent has no latency.
        print(f"{turn.site.folder.name} got only {load.requests / turn.seconds:,.0f} requests a second, "
              "so its p99 is too low", file=sys.stderr)
    return load
