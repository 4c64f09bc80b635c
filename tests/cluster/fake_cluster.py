"""A cluster in memory behind a fake kubectl, for what a real server does rarely or slowly."""

import contextlib
import copy
import http.server
import json
import os
import socket
import socketserver
import tempfile
import threading
import uuid
from urllib.parse import parse_qsl, urlsplit

from cluster.objects import plural_of


def refusal(code, message):
    return {"code": code, "out": json.dumps({"kind": "Status", "code": code, "message": message})}


FORBIDDEN = refusal(403, "no rule allows this")
NOT_FOUND = {"code": 404, "out": "404 page not found\n"}
EXPIRED = refusal(410, "the continue parameter is too old")
REFUSED = {"code": 500, "out": "dial tcp 127.0.0.1:1: connect: connection refused\n"}  # As kubectl proxy says it.
# No exec: like many a kubectl that users have, it is a script that stays in between.
KUBECTL = """#!/bin/sh
printf '%s\\n' "$@" >"$FAKE_CLUSTER/args"
ln -sf "$FAKE_CLUSTER/api" "${2#*=}"
sleep 3600 &
echo $! >>"$FAKE_CLUSTER/pids"
echo "Starting to serve on ${2#*=}"
wait
"""
CUSTOM = {"minke.org": ["claims", "ingresspoints"], "k8s.cdiscount.com": ["kongroutes", "kongservices"],
          "apim.cdiscount.com": ["kongroutes", "kongservices"]}
TRAEFIK = {group: ["IngressRoute", "IngressRouteTCP", "Middleware", "MiddlewareTCP", "TraefikService", "TLSOption"]
           for group in ("traefik.io", "traefik.containo.us")}  # Not installed, unless a test does so.


class Call(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query))
        parts = url.path.split("/")
        self.name = parts[-2] if self.command == "PATCH" else None
        parts = parts[:-2] if self.name else parts
        self.group = parts[2] if url.path.startswith("/apis/") else ""
        self.plural = parts[-1]
        self.namespace = parts[-2] if "namespaces" in parts else None
        reading = "watch" if "watch" in self.query else "list" if "limit" in self.query else "get"
        self.verb = {"PATCH": "patch", "POST": "create"}.get(self.command, reading)
        self.body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.answered = False
        with contextlib.suppress(OSError):
            self.server.cluster.serve(self)
            self.rfile.read()

    do_PATCH = do_POST = do_GET

    def say(self, out="", code=200, end=False):
        head = "" if self.answered else f"HTTP/1.0 {code} Whatever\r\n\r\n"
        self.answered = True
        with contextlib.suppress(OSError, ValueError):
            self.wfile.write((head + out).encode())
            if end:
                self.connection.shutdown(socket.SHUT_RDWR)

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
        wrapper.write_text(KUBECTL)
        wrapper.chmod(0o755)
        self.home = tempfile.TemporaryDirectory()  # A socket's path must be short.
        self.env = {"PATH": f"{wrapper.parent}:{os.environ['PATH']}", "FAKE_CLUSTER": self.home.name}

        class Server(socketserver.ThreadingUnixStreamServer):
            daemon_threads = True
            request_queue_size = 100
            cluster = self

        self.server = Server(f"{self.home.name}/api", Call)
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()
        self.home.cleanup()

    def kubectl_log(self, name):
        """The lines of args, which are the last kubectl's, or of pids, with a child of each kubectl."""
        with open(f"{self.home.name}/{name}") as log:
            return log.read().splitlines()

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
                call.say(**last_words, end=True)

    def _announce(self, kind, item, silently):
        self.version += 1
        item["metadata"]["resourceVersion"] = str(self.version)
        if not silently:
            self.history.append((self.version, item, json.dumps({"type": kind, "object": item}) + "\n"))
            for call in self.watches:
                if call.covers(item):
                    call.say(out=self.history[-1][2])

    def serve(self, call):
        with self.lock:
            self.calls.append(call)
            absent = call.group in {*CUSTOM, *TRAEFIK} - self.installed and NOT_FOUND
            answer = self.fault(call) or absent or getattr(self, "_" + call.verb)(call)
        if answer:
            call.say(**answer, end=True)

    def _get(self, call):
        resources = [{"name": name} for name in CUSTOM.get(call.group, [])]
        resources += [{"name": kind.lower() + end, "kind": kind}
                      for kind in TRAEFIK.get(call.group, []) for end in ("s", "s/status")]
        return {"out": json.dumps({"groups": [{"name": name} for name in self.installed], "resources": resources})}

    def _list(self, call):
        start = int(call.query.get("continue", "0+/=").removesuffix("+/="))
        end = start + int(call.query["limit"])
        items = [{key: value for key, value in item.items() if key not in ("apiVersion", "kind")}
                 for item in self.objects.values() if call.covers(item)]
        metadata = {"resourceVersion": str(self.version), "continue": f"{end}+/=" if end < len(items) else ""}
        return {"out": json.dumps({"metadata": metadata, "items": items[start:end]})}

    def _watch(self, call):
        self.watches.append(call)
        call.say()
        for version, item, line in self.history:
            if version > int(call.query["resourceVersion"]) and call.covers(item):
                call.say(out=line)

    def _patch(self, call):
        item = next(item for key, item in self.objects.items() if call.covers(item) and key[3] == call.name)
        if call.body.get("metadata", item["metadata"])["resourceVersion"] != item["metadata"]["resourceVersion"]:
            return refusal(409, "the object has been modified")
        merged = {**item.get("status", {}), **call.body["status"]}
        item["status"] = {key: value for key, value in merged.items() if value is not None}
        self._announce("MODIFIED", item, silently=False)
        return {"out": json.dumps(item)}

    def _create(self, call):
        self.events[call.body["metadata"]["name"]] = call.body
        return {"code": 201, "out": json.dumps(call.body)}
