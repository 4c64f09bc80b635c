"""A cluster in memory behind a fake kubectl, for what a real server does rarely or slowly."""

import contextlib
import copy
import json
import os
import shlex
import socketserver
import sys
import threading
import uuid
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from cluster.objects import plural_of

FORBIDDEN = {"err": "Error from server (Forbidden): no rule allows this\n", "exit": 1}
NOT_FOUND = {"err": "Error from server (NotFound): the server could not find the requested resource\n", "exit": 1}
EXPIRED = {"err": "Error from server (Expired): the continue parameter is too old\n", "exit": 1}
REFUSED = {"err": "The connection to the server 127.0.0.1:1 was refused - did you specify the right host?\n", "exit": 1}
CUSTOM = {"minke.org": ["claims", "ingresspoints"], "k8s.cdiscount.com": ["kongroutes", "kongservices"],
          "apim.cdiscount.com": ["kongroutes", "kongservices"]}


@dataclass
class Call:
    args: list
    input: str
    pid: int
    wire: object

    def __post_init__(self):
        url = urlsplit(self.args[2] if self.args[0] == "get" else "")
        self.query = dict(parse_qsl(url.query))
        self.path = url.path
        parts = url.path.split("/")
        self.group = parts[2] if url.path.startswith("/apis/") else ""
        self.plural = parts[-1]
        self.namespace = parts[-2] if "namespaces" in parts else None
        self.verb = "watch" if "watch" in self.query else "list" if "limit" in self.query else self.args[0]
        self.objects = [json.loads(line) for line in self.input.splitlines()]

    def say(self, **order):
        with contextlib.suppress(OSError, ValueError):
            self.wire.write(json.dumps(order).encode() + b"\n")

    def covers(self, item):
        return ((item["apiVersion"].rpartition("/")[0], plural_of(item)) == (self.group, self.plural)
                and self.namespace in (None, item["metadata"].get("namespace")))


def key_of(item):
    return item["apiVersion"], item["kind"], item["metadata"].get("namespace"), item["metadata"]["name"]


class FakeCluster:
    """`fault` sees each Call first, and may answer it with one of the constants above."""

    def __init__(self, folder):
        self.objects, self.history, self.watches, self.calls, self.events = {}, [], [], [], {}
        self.installed = set(CUSTOM)
        self.version = 1
        self.fault = lambda call: None
        self.lock = threading.RLock()
        wrapper = folder / "bin/kubectl"
        wrapper.parent.mkdir()
        # No exec: like many a kubectl that users have, it is a script that stays in between.
        command = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("fake_kubectl.py"))])
        wrapper.write_text(f'#!/bin/sh\n{command} "$@"\nexit $?\n')
        wrapper.chmod(0o755)
        address = f"\0minke-{uuid.uuid4()}"
        self.env = {"PATH": f"{wrapper.parent}:{os.environ['PATH']}", "FAKE_CLUSTER": address[1:]}
        cluster = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                with contextlib.suppress(OSError, ValueError):
                    cluster._serve(Call(**json.loads(self.rfile.readline()), wire=self.wfile), self.rfile)

        class Server(socketserver.ThreadingUnixStreamServer):
            daemon_threads = True
            request_queue_size = 100

        self.server = Server(address, Handler)
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def apply(self, *items, silently=False):
        for item in copy.deepcopy(items):
            if item["kind"] not in ("IngressClass", "Claim"):
                item["metadata"].setdefault("namespace", "default")
            with self.lock:
                old = self.objects.get(key_of(item), {"metadata": {"uid": str(uuid.uuid4())}})
                item["metadata"].update(uid=old["metadata"]["uid"], creationTimestamp="2024-01-02T03:04:05Z")
                self.objects[key_of(item)] = {**({"status": old["status"]} if "status" in old else {}), **item}
                self._announce("MODIFIED", self.objects[key_of(item)], silently)

    def delete(self, kind, name, silently=False):
        with self.lock:
            self._announce("DELETED", self.objects.pop(key_of(self.get(kind, name))), silently)

    def get(self, kind, name):
        with self.lock:
            return next(item for key, item in self.objects.items() if (key[1], key[3]) == (kind, name))

    def status(self, kind, name):
        return self.get(kind, name).get("status", {})

    def called(self, verb, plural=None):
        return [call for call in list(self.calls) if call.verb == verb and plural in (None, call.plural)]

    def end_watches(self, plural, **last_words):
        with self.lock:
            for call in [call for call in self.watches if plural in (None, call.plural)]:
                self.watches.remove(call)
                call.say(**{"exit": 0, **last_words})

    def _announce(self, kind, item, silently):
        self.version += 1
        item["metadata"]["resourceVersion"] = str(self.version)
        if not silently:
            self.history.append((self.version, item, json.dumps({"type": kind, "object": item}) + "\n"))
            for call in self.watches:
                if call.covers(item):
                    call.say(out=self.history[-1][2])

    def _serve(self, call, incoming):
        with self.lock:
            self.calls.append(call)
            absent = call.group in set(CUSTOM) - self.installed and NOT_FOUND
            answer = self.fault(call) or absent or getattr(self, "_" + call.verb)(call)
        if answer:
            call.say(**{"exit": 0, **answer})
        incoming.read()

    def _get(self, call):
        return {"out": json.dumps({"groups": [{"name": name} for name in self.installed],
                                   "resources": [{"name": name} for name in CUSTOM.get(call.group, [])]})}

    def _list(self, call):
        start = int(call.query.get("continue", "0+/=").removesuffix("+/="))
        end = start + int(call.query["limit"])
        items = [{key: value for key, value in item.items() if key not in ("apiVersion", "kind")}
                 for item in self.objects.values() if call.covers(item)]
        metadata = {"resourceVersion": str(self.version), "continue": f"{end}+/=" if end < len(items) else ""}
        return {"out": json.dumps({"metadata": metadata, "items": items[start:end]}), "err": "Warning: deprecated\n"}

    def _watch(self, call):
        self.watches.append(call)
        for version, item, line in self.history:
            if version > int(call.query["resourceVersion"]) and call.covers(item):
                call.say(out=line)

    def _patch(self, call):
        patch = json.loads(call.args[call.args.index("-p") + 1])
        for item in (self.objects[key_of(named)] for named in call.objects):
            if patch.get("metadata", item["metadata"])["resourceVersion"] != item["metadata"]["resourceVersion"]:
                return {"err": "Error from server (Conflict): the object has been modified\n", "exit": 1}
            merged = {**item.get("status", {}), **patch["status"]}
            item["status"] = {key: value for key, value in merged.items() if value is not None}
            self._announce("MODIFIED", item, silently=False)
        return {"out": "patched\n"}

    def _create(self, call):
        self.events.update({event["metadata"]["name"]: event for event in call.objects})
        return {"out": "".join(f"event/{event['metadata']['name']}\n" for event in call.objects)}
