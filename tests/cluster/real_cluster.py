"""A real API server with deploy/ applied. Tests speak HTTP to it, since kubectl is slow to start."""

import contextlib
import http.client
import json
import os
import select
import signal
import ssl
import subprocess
import threading
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from apiserver import SCRIPT, running_api_server, start_api_server
from cluster.controller import eventually
from cluster.objects import DEFAULT_CLASS, make, plural_of
from support import ROOT

GATES = {"KUBE_FEATURE_GATES": "RelaxedServiceNameValidation=true"}  # Allows a Service named 2fa.


def path_of(item):
    version, metadata = item["apiVersion"], item["metadata"]
    namespace = f"/namespaces/{metadata['namespace']}" if "namespace" in metadata else ""
    return f"/{'apis' if '/' in version else 'api'}/{version}{namespace}/{plural_of(item)}/{metadata['name']}"


class RealCluster:
    def __init__(self, server, folder):
        self.kubectl = server.kubectl
        self.folder = folder
        self.path = f"{Path(server.program).parent}:{os.environ['PATH']}"
        self.lock = threading.Lock()
        self._read_config()

    def _read_config(self):
        self.config = yaml.safe_load((self.folder / "kubeconfig").read_text())
        self.port = urlsplit(self.config["clusters"][0]["cluster"]["server"]).port
        tls = ssl.create_default_context(cafile=self.folder / "certs/apiserver.crt")
        self.link = http.client.HTTPSConnection("127.0.0.1", self.port, context=tls)

    def request(self, method, path, body=None, content_type="application/json", check=True):
        headers = {"Authorization": "Bearer " + self.config["users"][0]["user"]["token"], "Content-Type": content_type}
        with self.lock:
            # An idle connection has something to read only if the server has closed it.
            if self.link.sock and select.select([self.link.sock], [], [], 0)[0]:
                self.link.close()
            self.link.request(method, path, body and json.dumps(body), headers)
            response = self.link.getresponse()
            text = response.read()
        answer = json.loads(text) if text.startswith(b"{") else {"text": text}
        assert response.status < 300 or not check, answer
        return answer

    def apply(self, *items):
        for item in items:
            self.request("PATCH", path_of(item) + "?fieldManager=test&force=true", item, "application/apply-patch+yaml")

    def delete(self, item):
        self.request("DELETE", path_of(item))

    def status(self, item):
        return self.request("GET", path_of(item)).get("status", {})

    def set_status(self, item, status):
        self.request("PATCH", path_of(item) + "/status", {"status": status}, "application/merge-patch+json")

    def events(self, item):
        events = self.request("GET", f"/api/v1/namespaces/{item['metadata']['namespace']}/events")["items"]
        return [event for event in events
                if (event["involvedObject"]["kind"], event["involvedObject"]["name"])
                == (item["kind"], item["metadata"]["name"])]

    def namespace(self, name):
        self.apply(make("v1", "Namespace", name))

    def env_for(self, account, home="minke"):
        """Makes kubectl act as a ServiceAccount of the namespace `home`."""
        token = self.request("POST", f"/api/v1/namespaces/{home}/serviceaccounts/{account}/token", {"spec": {}})
        config = self.folder / f"{home}.{account}.kubeconfig"
        users = [{"name": "admin", "user": {"token": token["status"]["token"]}}]
        config.write_text(yaml.safe_dump({**self.config, "users": users}))
        return {"KUBECONFIG": str(config), "PATH": self.path, "KUBECACHEDIR": str(self.folder / "cache")}

    def bind(self, account, role, namespace=None, home="minke"):
        """Gives a ServiceAccount of the namespace `home` a ClusterRole, there or everywhere."""
        kind, name = ("RoleBinding", f"{namespace}/{account}") if namespace else ("ClusterRoleBinding", role)
        self.apply(make("rbac.authorization.k8s.io/v1", kind, name,
                        roleRef={"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": role},
                        subjects=[{"kind": "ServiceAccount", "name": account, "namespace": home}]))

    def install_minke(self):
        self.kubectl("apply", "-k", ROOT / "schemas/crds")
        self.installation = self.kubectl("apply", "-k", ROOT / "deploy")
        self.apply(DEFAULT_CLASS)
        for group in ("minke.org", "k8s.cdiscount.com", "apim.cdiscount.com"):
            path = f"/apis/{group}/v1alpha1"
            eventually(lambda: len(self.request("GET", path, check=False).get("resources", [])) == 4)

    def crash(self):
        os.kill(int((self.folder / "kube-apiserver.pid").read_text()), signal.SIGKILL)
        subprocess.run([SCRIPT, "stop", self.folder], check=True)

    def restart(self):
        start_api_server(self.folder, KUBE_API_PORT=str(self.port), **GATES)
        self._read_config()


@contextlib.contextmanager
def running_cluster(folder):
    with running_api_server(folder, **GATES) as server:
        yield RealCluster(server, folder)
