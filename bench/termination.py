"""For the benchmarks that start servers."""

import signal
import sys


def exit_when_terminated() -> None:
    """Makes these signals unwind the stack, which stops the servers and removes their files."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
