"""Starts programs on one core, and reads what they have used."""

import contextlib
import ctypes
import errno
import http.client
import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from .tables import TENANT, Request

Command = Sequence[str | Path]
PROXY_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[:2]


def allows_io_uring() -> bool:
    """Where io_uring_setup may be called, it finds fault with these arguments."""
    ctypes.CDLL(None, use_errno=True).syscall(425, 1, None)
    return ctypes.get_errno() == errno.EFAULT


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def pinned(core: int, command: Command) -> list[str]:
    """It ends with this program, however that ends."""
    return ["setpriv", "--pdeathsig=TERM", "taskset", "--cpu-list", str(core), *map(str, command)]


def cpu_clock(pid: int) -> int:
    """What clock_getcpuclockid(3) gives on Linux. Python does not wrap it."""
    return ~pid << 3 | 2


class Server:
    def __init__(self, process: subprocess.Popen[bytes], log: Path) -> None:
        self.process = process
        self.log = log

    def processes(self) -> list[Path]:
        main = Path(f"/proc/{self.process.pid}")
        children = [pid for task in main.glob("task/*/children") for pid in task.read_text().split()]
        return [main, *(Path("/proc", pid) for pid in children)]

    def cpu_seconds(self) -> float:
        """User and system time of every thread, also of those that have ended, as io_uring's workers do."""
        return sum(time.clock_gettime(cpu_clock(int(process.name))) for process in self.processes())

    def mebibytes(self) -> float:
        """Its share of resident memory, with all of any file in memory, mapped in or not."""
        total = 0
        for process in self.processes():
            sizes = dict(line.split()[:2] for line in (process / "smaps_rollup").read_text().splitlines()[1:])
            copies = sum(fd.stat().st_size for fd in process.glob("fd/*") if "/memfd:" in os.readlink(fd))
            total += 1024 * int(sizes["Pss:"]) + (copies - 1024 * int(sizes["Pss_Shmem:"]) if copies else 0)
        return total / 2**20

    def await_answer(self, port: int, request: Request, patience: float = 300) -> None:
        deadline = time.monotonic() + patience
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if fetch(port, request) is not None:
                    return
            time.sleep(0.001)
        raise RuntimeError(f"no answer from {self.process.args!r}:\n{self.log.read_text()[-2000:]}")


@contextlib.contextmanager
def running(core: int, command: Command, log: Path) -> Iterator[Server]:
    with log.open("wb") as output:
        process = subprocess.Popen(pinned(core, command), stdout=output, stderr=output, start_new_session=True)
    try:
        yield Server(process, log)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def fetch(port: int, request: Request, tenant: str = TENANT[1]) -> tuple[bytes, http.client.HTTPMessage] | None:
    """The body and the headers, if the status is 200."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    with contextlib.closing(connection):
        connection.request("GET", request.path, headers={"Host": request.host, TENANT[0]: tenant})
        response = connection.getresponse()
        return (response.read(), response.headers) if response.status == 200 else None
