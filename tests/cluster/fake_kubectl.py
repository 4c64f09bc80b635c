"""Stands in for kubectl: hands its arguments and input to a FakeCluster, and prints what that says."""

import json
import os
import socket
import sys

with socket.socket(socket.AF_UNIX) as link:
    link.connect("\0" + os.environ["FAKE_CLUSTER"])
    call = {"args": sys.argv[1:], "input": sys.stdin.read(), "pid": os.getpid()}
    link.sendall(json.dumps(call).encode() + b"\n")
    for line in link.makefile():
        order = json.loads(line)
        print(order.get("out", ""), end="", flush=True)
        print(order.get("err", ""), end="", file=sys.stderr)
        if "exit" in order:
            sys.exit(order["exit"])
sys.exit(1)
