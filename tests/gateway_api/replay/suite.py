"""The suite's cluster: its objects, its backends, and a sync and a gateway for each Gateway."""

import collections
import json
import re

import yaml

from cluster.controller import Sync, eventually
from cluster.objects import make
from cluster.real_cluster import path_of
from gateway.wire import free_port
from gateway_api.objects import MINKE
from gateway_api.replay.certificates import INFRA, Certificates
from gateway_api.replay.pods import Pod
from support import shared

GROUP = "gateway.networking.k8s.io"
PATIENCE = 30  # Seconds, as the suite has.
UNUSABLE_ADDRESS = "192.0.2.1"


def name_of(item):
    return f"{item['metadata'].get('namespace', '')}/{item['metadata']['name']}"


def parts_for(line, status):
    if "listener" in line:
        return [one for one in status.get("listeners", []) if one["name"] == line["listener"]]
    if "parent" not in line:
        return [status]
    own_namespace = line["object"].split("/")[1]
    return [one for one in status.get("parents", status.get("ancestors", [])) if one["controllerName"] == MINKE
            for ref in [one.get("parentRef") or one["ancestorRef"]]
            if f"{ref['kind']}/{ref.get('namespace', own_namespace)}/{ref['name']}" == line["parent"]]


def part_holds(line, part, generation):
    conditions = part.get("conditions", [])
    if not conditions or any(one.get("observedGeneration") != generation for one in conditions):
        return False
    if "type" in line:
        wanted = {key: line[key] for key in ("type", "status", "reason") if key in line}
        return any(wanted.items() <= condition.items() for condition in conditions)
    if "attachedListenerSets" in line:
        return part.get("attachedListenerSets", 0) == line["attachedListenerSets"]
    kinds = {one["kind"] for one in part.get("supportedKinds", [])}
    wanted = set(line.get("supportedKinds", kinds))
    return part["attachedRoutes"] == line["attachedRoutes"] and wanted <= kinds and bool(wanted) == bool(kinds)


def holds(line, status, generation=1):
    """Whether a line of conditions.jsonl is true of a status."""
    return any(part_holds(line, part, generation) for part in parts_for(line, status))


class Deployment:
    """What serves one Gateway. Its ports are the suite's, moved to free ones of its own address."""

    def __init__(self, suite, stage, name, ports, flags):
        self.stage, self.address = stage, suite.address_of(name)
        self.ports = {port: suite.real_ports[port] for port in ports}
        self.secrets = stage.new_path("tls")
        self.sync = Sync(stage, suite.env, "--parent", name, "--tls-dir", self.secrets,
                         "--publish-address", self.address, *flags)
        self.gateway = None

    def serve(self):
        self.sync.until(self.sync.artifact.exists)
        binds = [f"--bind={port}={self.address}:{real}" for port, real in self.ports.items()]
        self.gateway = self.stage.serve(self.sync.artifact, *binds, "--tls-dir", self.secrets,
                                        "--allow-local-backends", listen=None)

    def catch_up(self):
        """Waits until the gateway has the artifact that is there now."""
        def has_it():
            loaded = re.findall(r"loaded .* hash (\w+)", self.gateway.log)[-1]
            return loaded == self.stage.minke.json("inspect", self.sync.artifact)["hash"]
        eventually(has_it, lambda: self.gateway.log, PATIENCE)


class Suite:
    def __init__(self, cluster, stage):
        self.cluster, self.stage = cluster, stage
        self.certificates = Certificates(stage.folder)
        self.addresses, self.pods, self.deployments, self.objects = {}, {}, {}, {}
        self.real_ports = collections.defaultdict(free_port)
        self.env = self._account()
        base = self.read(["base.yaml"])
        self.selectors = {name_of(item): self.pod_of(item).name for item in base if item["kind"] == "Service"}
        self.apply(*base, *self.certificates.objects())
        self.deploy(stage, base)
        self.until_all([{"object": "GatewayClass//minke", "type": "Accepted", "status": "True"}] + [
            {"object": f"Gateway/{name}", "type": kind, "status": "True"}
            for name in self.deployments for kind in ("Accepted", "Programmed")])

    def _account(self):
        """That of deploy/gateway, which may also write the status of the suite's Gateways."""
        rules = [{"apiGroups": [GROUP], "resources": ["gateways/status"], "verbs": ["patch"]}]
        self.cluster.apply(make("rbac.authorization.k8s.io/v1", "ClusterRole", "any-gateway", rules=rules))
        self.cluster.bind("minke", "any-gateway", home="minke-gateway")
        return self.cluster.env_for("minke", home="minke-gateway")

    def address_of(self, gateway):
        return self.addresses.setdefault(gateway, f"127.0.19.{len(self.addresses) + 1}")

    def pod_of(self, service):
        name = f"{service['metadata']['namespace']}/{service['spec']['selector']['app']}"
        if name not in self.pods:
            self.pods[name] = Pod(self.stage, name, self.certificates)
        return self.pods[name]

    def read(self, manifests):
        text = "\n---\n".join(shared(f"cases/gateway-api/manifests/{name}").read_text() for name in manifests)
        for mark, value in (("{GATEWAY_CLASS_NAME}", "minke"), ("{GATEWAY_CONTROLLER_NAME}", MINKE),
                            ("PLACEHOLDER_USABLE_ADDRS", self.address_of(f"{INFRA}/gateway-static-addresses")),
                            ("PLACEHOLDER_UNUSABLE_ADDRS", UNUSABLE_ADDRESS)):
            text = text.replace(mark, value)
        items = [item for item in yaml.load_all(text, yaml.CSafeLoader) if item]
        for item in items:
            if item["kind"] == "EndpointSlice" and item["addressType"] == "IPv4":
                item["addressType"] = "FQDN"  # The API server takes a loopback address only as that.
        return [one for item in items for one in (*self._slices_for(item), item)]

    def _slices_for(self, service):
        app = service["kind"] == "Service" and service["spec"].get("selector", {}).get("app")
        if not app or app == "observed-generation-bump-test":
            return []
        ports = [{"name": port.get("name", ""), "port": self.pod_of(service).ports[port["targetPort"]]}
                 for port in service["spec"]["ports"]]
        return [make("discovery.k8s.io/v1", "EndpointSlice", name_of(service), addressType="FQDN", ports=ports,
                     labels={"kubernetes.io/service-name": service["metadata"]["name"]},
                     endpoints=[{"addresses": ["127.0.0.1"]}])]

    def apply(self, *items):
        self.cluster.apply(*items)
        self.objects |= {f"{item['kind']}/{name_of(item)}": item for item in items}

    def delete(self, key):
        self.cluster.delete(self.objects.pop(key))

    def deploy(self, stage, items, *flags):
        ports = {80} | {listener["port"] for item in items if item["kind"] in ("Gateway", "ListenerSet")
                        for listener in item["spec"]["listeners"]}
        made = {name_of(item): Deployment(self, stage, name_of(item), ports, flags)
                for item in items if item["kind"] == "Gateway"}
        for deployment in made.values():
            deployment.serve()
        self.deployments |= made

    def start_test(self, stage, manifests):
        """All that it adds goes when the stage closes. Namespaces stay, since nothing would finish them."""
        objects, deployments = set(self.objects), dict(self.deployments)

        def clear_up():
            self.deployments = deployments
            for key in [key for key in self.objects if key not in objects and not key.startswith("Namespace/")]:
                self.delete(key)
        stage.cleanup.callback(clear_up)
        items = self.read(manifests)
        assert not objects & {f"{item['kind']}/{name_of(item)}" for item in items if item["kind"] != "Namespace"}
        self.apply(*items)
        # The Gateways of base.yaml run machine code. Here, that would mostly be time for loading LLVM.
        self.deploy(stage, items, "--target", "portable")

    def stored(self, key):
        item = self.objects.get(key) or make(f"{GROUP}/v1", key.split("/")[0], key.split("/", 1)[1].lstrip("/"))
        return self.cluster.request("GET", path_of(item))

    def until_all(self, lines):
        """Waits until these lines of conditions.jsonl all hold at once."""
        failing = []

        def all_hold():
            stored = {key: self.stored(key) for key in {line["object"] for line in lines}}
            failing[:] = [(line, item.get("status")) for line in lines for item in [stored[line["object"]]]
                          if not holds(line, item.get("status", {}), item["metadata"]["generation"])]
            return not failing
        eventually(all_hold, lambda: json.dumps(failing[:3], indent=1), PATIENCE)
