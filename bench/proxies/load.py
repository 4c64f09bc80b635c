"""The backend and the load generators, which share the core that the proxy does not use."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .peers import Site, nginx_command
from .processes import LOAD_CORE, Command, pinned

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
  print("RESULT", summary.requests, summary.bytes, latency:percentile(99), e.connect + e.read + e.write + e.status)
end
""" % "".join(header + "\\r\\n" for header in HEADERS)


@dataclass
class Load:
    requests: int
    gibibytes: float = 0
    p99_us: float = 0


def backend_command(folder: Path, ports: list[int]) -> Command:
    """Each port answers with its own number, and /large with a large body."""
    (folder / "large").write_bytes(bytes(BODY_BYTES))
    return nginx_command(folder, "sendfile on;" + "".join(
        f"server {{ listen 127.0.0.1:{port}; location / {{ return 200 b{n}; }} location /large {{ root {folder}; }} }}"
        for n, port in enumerate(ports)))


def run(command: Command) -> str:
    return subprocess.run(pinned(LOAD_CORE, command), capture_output=True, text=True, check=True, timeout=300).stdout


def wrk(site: Site, url: str, urls: Path, seconds: int, connections: int = CONNECTIONS) -> Load:
    output = run(["wrk", "-t1", f"-c{connections}", f"-d{seconds}", "--timeout", "30s",
                  "-s", site.write("wrk.lua", WRK_SCRIPT), url, "--", urls])
    requests, size, p99, errors = map(int, output.split("RESULT")[1].split())
    if errors or not requests:
        raise RuntimeError(f"requests failed:\n{output}")
    return Load(requests, size / 2**30, p99)


def h2load(port: int, urls: Path, seconds: int, *flags: str | Path) -> Load:
    output = run(["h2load", f"--connect-to=127.0.0.1:{port}", f"--duration={seconds}", f"--input-file={urls}",
                  *(f"--header={header.lower()}" for header in HEADERS), *flags])
    counts = re.search(r"(\d+) succeeded, 0 failed, 0 errored", output)
    if not counts or counts[1] == "0":
        raise RuntimeError(f"requests failed:\n{output}")
    return Load(int(counts[1]))


def http1(site: Site, urls: Path, seconds: int) -> Load:
    return wrk(site, f"http://127.0.0.1:{site.port}", urls, seconds)


def tls(site: Site, urls: Path, seconds: int) -> Load:
    return wrk(site, f"https://127.0.0.1:{site.tls_port}", urls, seconds)


def http2(site: Site, urls: Path, seconds: int) -> Load:
    return h2load(site.h2c_port, urls, seconds, "--clients=8", f"--max-concurrent-streams={CONNECTIONS // 8}")


def large_bodies(site: Site, urls: Path, seconds: int) -> Load:
    large = site.write("large.txt", f"http://{site.table.routes[0].host}/large\n")
    return wrk(site, f"http://127.0.0.1:{site.port}", large, seconds, connections=4)


def fixed_rate(site: Site, urls: Path, seconds: int) -> Load:
    log, clients = site.write("latencies.tsv", ""), 8
    load = h2load(site.port, urls, seconds, "--h1", f"--clients={clients}", f"--rps={FIXED_RATE // clients}",
                  f"--log-file={log}")
    latencies = sorted(int(line.split()[2]) for line in log.read_text().splitlines())
    load.p99_us = latencies[len(latencies) * 99 // 100]
    return load
