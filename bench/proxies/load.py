"""The backend and the load generators, which share the core that the proxy does not use."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .peers import Site, nginx_command
from .processes import LOAD_CORE, Command, Server, pinned

CONNECTIONS = 64
BODY_BYTES = 16 << 20
FIXED_RATE = 4000
HEADERS = ["User-Agent: bench/1.0", "Accept: */*", "Accept-Encoding: gzip"]

WRK_SCRIPT = """
local requests, at = {}, 0
function init(args)
  for line in io.lines(args[1]) do
    local host, path = line:match("http://([^/]+)(.*)")
    requests[#requests + 1] = "GET " .. path .. " HTTP/1.1\\r\\nHost: " .. host .. "\\r\\n%s\\r\\n"
  end
end
function request() at = at %% #requests + 1; return requests[at] end
function done(summary, latency)
  local e = summary.errors
  print("RESULT", summary.requests, summary.duration, summary.bytes, latency:percentile(99),
        e.connect + e.read + e.write + e.status + e.timeout)
end
""" % "".join(header + "\\r\\n" for header in HEADERS)


@dataclass
class Turn:
    """One proxy's time under load."""
    site: Site
    server: Server
    urls: Path
    seconds: int


@dataclass
class Load:
    requests: int
    seconds: float
    cpu_seconds: float  # The proxy's.
    p99_us: float
    gibibytes: float = 0


def backend_command(folder: Path, ports: list[int]) -> Command:
    """Each port answers with its own number, and /large with a large body."""
    (folder / "large").write_bytes(bytes(BODY_BYTES))
    return nginx_command(folder, "sendfile on;" + "".join(
        f"server {{ listen 127.0.0.1:{port}; location / {{ return 200 b{n}; }} location /large {{ root {folder}; }} }}"
        for n, port in enumerate(ports)))


def run(turn: Turn, command: Command) -> tuple[str, float]:
    """The generator's output, and the proxy's CPU time: since the end of h2load's warm-up, if there is one."""
    output, before = "", turn.server.cpu_seconds()
    with subprocess.Popen(pinned(LOAD_CORE, ["timeout", str(turn.seconds + 60), *command]),
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as generator:
        for line in generator.stdout or ():
            output += line
            if line.startswith("Main benchmark duration is started"):
                before = turn.server.cpu_seconds()
    if generator.returncode:
        raise failure(turn, output)
    return output, turn.server.cpu_seconds() - before


def failure(turn: Turn, output: str) -> RuntimeError:
    return RuntimeError(f"requests to {turn.site.folder.name} failed:\n{output}")


def wrk(turn: Turn, urls: Path, connections: int) -> Load:
    output, cpu = run(turn, ["wrk", "-t1", f"-c{connections}", f"-d{turn.seconds}", "--timeout", "30s",
                             "-s", turn.site.write("wrk.lua", WRK_SCRIPT), f"http://127.0.0.1:{turn.site.port}",
                             "--", urls])
    requests, microseconds, size, p99, errors = map(int, output.split("RESULT")[1].split())
    if errors or not requests:
        raise failure(turn, output)
    return Load(requests, microseconds / 1e6, cpu, p99, size / 2**30)


def h2load(turn: Turn, port: int, *flags: str) -> Load:
    log = turn.site.write("latencies.tsv", "")  # h2load appends.
    output, cpu = run(turn, ["h2load", f"--connect-to=127.0.0.1:{port}", f"--duration={turn.seconds}",
                             f"--input-file={turn.urls}", f"--log-file={log}",
                             *(f"--header={header.lower()}" for header in HEADERS), *flags])
    counts = re.search(r"(\d+) succeeded, 0 failed, 0 errored", output)
    if not counts or counts[1] == "0":
        raise failure(turn, output)
    latencies = sorted(int(line.split()[2]) for line in log.read_text().splitlines())
    return Load(int(counts[1]), turn.seconds, cpu, latencies[len(latencies) * 99 // 100])


def http1(turn: Turn) -> Load:
    return wrk(turn, turn.urls, CONNECTIONS)


def tls(turn: Turn) -> Load:
    """The handshakes fall in the warm-up: together they can cost as much as thousands of requests."""
    return h2load(turn, turn.site.tls_port, "--h1", f"--clients={CONNECTIONS}", "--warm-up-time=2",
                  f"--base-uri=https://{turn.site.table.routes[0].host}")


def http2(turn: Turn) -> Load:
    return h2load(turn, turn.site.h2c_port, "--clients=8", f"--max-concurrent-streams={CONNECTIONS // 8}")


def large_bodies(turn: Turn) -> Load:
    return wrk(turn, turn.site.write("large.txt", f"http://{turn.site.table.routes[0].host}/large\n"), 4)


def fixed_rate(turn: Turn) -> Load:
    clients = 8
    load = h2load(turn, turn.site.port, "--h1", f"--clients={clients}", f"--rps={FIXED_RATE // clients}")
    if load.requests < 0.9 * FIXED_RATE * turn.seconds:  # A request that was never sent has no latency.
        print(f"{turn.site.folder.name} got only {load.requests // turn.seconds:,} requests a second, "
              "so its p99 is too low", file=sys.stderr)
    return load
