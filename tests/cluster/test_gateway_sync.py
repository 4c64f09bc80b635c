"""`minke sync --parent` against a real API server, with the ServiceAccount of deploy/gateway."""

import contextlib

import pytest

from apiserver import install_crds
from cluster.controller import Sync, eventually
from cluster.objects import endpoint_slice, make, secret, service
from cluster.real_cluster import path_of, running_cluster
from gateway.harness import Stage
from gateway_api.objects import (GROUP, MINKE, backend, gateway, gateway_class, listener, parent, resource, route, rule,
                                 with_filter)
from lint_support import key_pair
from support import ROOT, shared

HOME = "minke-gateway"
LONG_AGO = "2020-01-02T03:04:05Z"
FOREIGN = {"type": "example.com/Audited", "status": "True", "reason": "Audited", "message": "",
           "lastTransitionTime": LONG_AGO}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    crds = shared("cases/gateway-api/crds")
    with running_cluster(tmp_path_factory.mktemp("apiserver")) as made, \
            contextlib.closing(Stage(tmp_path_factory.mktemp("early"))) as stage:
        made.admin = {"KUBECONFIG": str(made.folder / "kubeconfig"), "PATH": made.path}
        made.early = Sync(stage, made.admin, "--parent", "late/edge", "--target", "portable", "--no-cache")
        made.early.until_logged("the cluster has no Gateway late/edge")
        install_crds(made, "-f", crds)
        # The server fills a kind's cache at its first use, and until then answers a watch or this list with 429.
        for plural in {one["name"].partition("/")[0] for one in made.request("GET", f"/apis/{GROUP}/v1")["resources"]}:
            path = f"/apis/{GROUP}/v1/{plural}?resourceVersion=0"
            eventually(lambda: "items" in made.request("GET", path, check=False))
        made.installation = made.kubectl("apply", "-k", ROOT / "deploy/gateway")
        yield made


@pytest.fixture
def start(cluster, stage):
    def start_sync(name, *flags):
        return Sync(stage, cluster.admin, "--parent", name, "--target", "portable", *flags)
    return start_sync


def prepare(cluster, namespace, *names):
    """Gateways of these names, in a new namespace that has the Service web."""
    cluster.namespace(namespace)
    gateways = [gateway(name=f"{namespace}/{name}") for name in names]
    cluster.apply(service(f"{namespace}/web"), endpoint_slice(f"{namespace}/web", 8000), *gateways)
    return gateways


def route_to(name, *parents, to="web"):
    return route(name, rule("/", to), parents=[parent(one) if isinstance(one, str) else one for one in parents])


def conditions(part):
    """Each with its status, or its reason if that is False."""
    return {one["type"]: one["reason"] if one["status"] == "False" else True for one in part.get("conditions", [])}


def entries(cluster, item, name="parents"):
    return {(one.get("parentRef") or one["ancestorRef"])["name"]: one for one in cluster.status(item).get(name, [])}


def until_condition(sync, cluster, item, kind, value, under=None):
    def current():
        return conditions(entries(cluster, item).get(under, {}) if under else cluster.status(item)).get(kind)
    sync.until(lambda: current() == value)


def test_the_shipped_pod_serves_the_shipped_gateway(cluster, stage):
    assert cluster.installation.stderr == ""
    deployment = cluster.request("GET", f"/apis/apps/v1/namespaces/{HOME}/deployments/minke")
    [container] = deployment["spec"]["template"]["spec"]["initContainers"]
    flags = [word.replace("$(NAMESPACE)", HOME).replace("/run/minke", str(stage.folder))
             for word in container["args"] if not word.startswith("--output")]
    sync = Sync(stage, cluster.env_for("minke", HOME), "--target", "portable", *flags)
    own = gateway(name=f"{HOME}/minke")
    until_condition(sync, cluster, own, "Programmed", "AddressNotAssigned")
    cluster.set_status(service(f"{HOME}/minke"), {"loadBalancer": {"ingress": [{"ip": "192.0.2.7"}]}})
    until_condition(sync, cluster, own, "Programmed", True)
    assert cluster.status(own)["addresses"] == [{"type": "IPAddress", "value": "192.0.2.7"}]

    prepare(cluster, "team")
    web = route_to("team/web", f"{HOME}/minke")
    cluster.apply(web)
    until_condition(sync, cluster, web, "Accepted", "NotAllowedByListeners", under="minke")
    cluster.apply(make("v1", "Namespace", "team", labels={"minke.org/routes": "allowed"}))
    sync.until_routed("shop.test", "web")
    cluster.set_status(service(f"{HOME}/minke"), {"loadBalancer": None})
    sync.until(lambda: "addresses" not in cluster.status(own))
    assert "cannot" not in sync.log


@pytest.mark.parametrize("verb, what, name, allowed", [
    ("patch", "gateways/status", "minke", True), ("patch", "gateways/status", "other", False),
    ("patch", "gateways", "minke", False), ("patch", "httproutes", "web", False), ("create", "httproutes", "", False)])
def test_the_account_writes_only_status(cluster, verb, what, name, allowed):
    plural, _, part = what.partition("/")
    asked = {"namespace": HOME, "verb": verb, "group": GROUP, "resource": plural, "subresource": part, "name": name}
    review = cluster.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", {
        "spec": {"user": f"system:serviceaccount:{HOME}:minke", "resourceAttributes": asked}})
    assert review["status"]["allowed"] == allowed


def test_others_entries_and_unchanged_times_stay(cluster, start):
    [edge] = prepare(cluster, "shared", "edge")
    web = route_to("shared/web", "theirs", "edge", to="later")
    cluster.apply(web, gateway_class("theirs", "example.com/gateway"),
                  gateway(name="shared/theirs", class_name="theirs"))
    reference = {"group": GROUP, "kind": "Gateway"}
    theirs = {"parentRef": reference | {"name": "theirs"}, "controllerName": "example.com/gateway",
              "conditions": [FOREIGN]}
    old = [FOREIGN | {"type": kind} for kind in ("Accepted", "ResolvedRefs", "PartiallyInvalid")]
    cluster.set_status(web, {"parents": [
        {"parentRef": reference | {"name": "edge"}, "controllerName": MINKE, "conditions": old}, theirs,
        {"parentRef": reference | {"name": "edge", "sectionName": "gone"}, "controllerName": MINKE,
         "conditions": old}]})
    cluster.set_status(edge, {"conditions": [FOREIGN]})

    sync = start("shared/edge")
    sync.until(lambda: len(cluster.status(web)["parents"]) == 2)
    ours, kept = cluster.status(web)["parents"]
    assert kept == theirs and conditions(ours) == {"Accepted": True, "ResolvedRefs": "BackendNotFound"}
    assert [one["lastTransitionTime"] == LONG_AGO for one in ours["conditions"]] == [True, False]
    until_condition(sync, cluster, edge, "Programmed", True)
    assert cluster.status(edge)["conditions"][0] == FOREIGN
    assert cluster.status(gateway_class("theirs"))["conditions"][0]["status"] == "Unknown"
    assert sync.fate("shop.test") == 500

    cluster.apply(route_to("shared/web", "theirs"))
    sync.until(lambda: cluster.status(web)["parents"] == [theirs])


def test_replicas_and_gateways_share_a_route_and_come_to_rest(cluster, start):
    gateways = prepare(cluster, "rest", "a", "b")
    web = route_to("rest/web", "a", "b", to="later")
    syncs = [start(f"rest/{name}", "--publish-address=192.0.2.1") for name in "aab"]
    for sync in syncs:
        sync.until(sync.artifact.exists)
    cluster.apply(web)
    cluster.apply(service("rest/later"))
    for name, item in zip("ab", gateways):
        until_condition(syncs[0], cluster, web, "ResolvedRefs", True, under=name)
        eventually(lambda: cluster.status(item)["listeners"][0]["attachedRoutes"] == 1)
    for sync in syncs:
        sync.until_routed("shop.test", "later")

    def versions():
        return [cluster.request("GET", path_of(item))["metadata"]["resourceVersion"]
                for item in (web, gateway_class(), gateways[1])]
    before = versions()
    newcomer, marker = start("rest/b", "--publish-address=192.0.2.1", "--selector", "!x"), route_to("rest/marker", "a")
    newcomer.until(newcomer.artifact.exists)
    cluster.apply(marker)
    until_condition(newcomer, cluster, marker, "Accepted", True, under="a")
    assert versions() == before


def test_a_gateway_that_goes_takes_its_entries_along(cluster, start, stage):
    [edge] = prepare(cluster, "going", "edge")
    certificate, key = (text.decode() for text in key_pair())
    edge["spec"] |= {"allowedListeners": {"namespaces": {"from": "Same"}},
                     "tls": {"backend": {"clientCertificateRef": {"name": "client"}}}}
    more = resource("ListenerSet", "going/more", parentRef={"name": "edge"}, listeners=[listener("https")])
    web = route_to("going/web", "edge", parent("more", kind="ListenerSet"))
    policy = resource("BackendTLSPolicy", "going/web", targetRefs=[{"group": "", "kind": "Service", "name": "web"}],
                      validation={"hostname": "web", "wellKnownCACertificates": "System"})
    cluster.apply(edge, more, web, policy,
                  *(secret(f"going/{name}", certificate, key) for name in ("cert", "client", "unused")))

    def delivered():
        return {path.parent.name for path in (stage.folder / "tls").glob("going/*/tls.key")}
    sync = start("going/edge", "--tls-dir", "tls", "-n", "going")
    sync.until(lambda: set(entries(cluster, web)) == {"edge", "more"} and entries(cluster, policy, "ancestors"))
    assert delivered() == {"cert", "client"}
    cluster.apply(secret("going/client", *(text.decode() for text in key_pair())))
    sync.until(lambda: (stage.folder / "tls/going/client/tls.key").read_text() != key)
    cluster.delete(more)
    sync.until(lambda: set(entries(cluster, web)) == {"edge"} and delivered() == {"client"})

    edge["spec"]["gatewayClassName"] = "another"
    cluster.apply(gateway_class("another", "example.com/gateway"), edge)
    sync.until(lambda: not entries(cluster, web) and not entries(cluster, policy, "ancestors") and not delivered())
    sync.until_logged("belongs to example.com/gateway")
    assert stage.minke.json("inspect", sync.artifact)["routes"] == 0


def test_a_bad_backend_loses_only_its_own_rule(cluster, start, minke):
    prepare(cluster, "bad", "edge")
    plugin = with_filter("ExtensionRef", group="example.com", kind="Login", name="staff")
    rules = {"BackendNotFound": rule("/a", "absent"), "RefNotPermitted": rule("/b", "default/kubernetes"),
             "InvalidKind": rule("/c", backend("web", group="example.com", kind="Bucket")),
             "UnsupportedProtocol": rule("/d", "secure"), "InvalidKind ": rule("/e", "web", filters=[plugin])}
    routes = [route(f"bad/r{i}", rule(f"/good{i}", "web"), one, parents=[parent("edge")])
              for i, one in enumerate(rules.values())]
    cluster.apply(service("bad/secure", ports=[{"port": 80, "appProtocol": "kubernetes.io/wss"}]), *routes)
    sync = start("bad/edge")
    for i, (reason, item) in enumerate(zip(rules, routes)):
        until_condition(sync, cluster, item, "ResolvedRefs", reason.strip(), under="edge")
        assert conditions(entries(cluster, item)["edge"])["Accepted"] is True
        assert [sync.fate(f"shop.test/{path}") for path in (f"good{i}", "abcde"[i])] == ["web", 500]

    shown = minke.json("status", "--cluster", "--parent", "bad/edge", env=cluster.admin)["objects"]
    stored = cluster.status(routes[0])
    for condition in stored["parents"][0]["conditions"]:
        del condition["lastTransitionTime"]
    assert stored == next(one["status"] for one in shown if one["object"] == "HTTPRoute/bad/r0")


def test_a_rule_that_cannot_be_served_shows_in_the_status(cluster, start):
    prepare(cluster, "odd", "edge")
    edit = with_filter("RequestHeaderModifier", set=[{"name": "A", "value": "1\r\nB: 2"}])
    broken = rule("/a", "web", filters=[edit])
    part, whole = (route(f"odd/{name}", *rules, parents=[parent("edge")])
                   for name, rules in [("part", [rule("/", "web"), broken]), ("whole", [broken])])
    cluster.apply(part, whole)
    sync = start("odd/edge")
    until_condition(sync, cluster, part, "PartiallyInvalid", True, under="edge")
    until_condition(sync, cluster, whole, "Accepted", "UnsupportedValue", under="edge")
    assert [sync.fate(f"shop.test{path}") for path in ("/", "/a")] == ["web", 500]


def test_another_projects_policy_closes_what_it_guards(cluster, stage, minke):
    group, anything = "gateway.envoyproxy.io", {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    install_crds(cluster, "-f", minke.folder / minke.write("crd.yaml", make(
        "apiextensions.k8s.io/v1", "CustomResourceDefinition", f"securitypolicies.{group}", spec={
            "group": group, "scope": "Namespaced", "names": {"kind": "SecurityPolicy", "plural": "securitypolicies"},
            "versions": [{"name": "v1alpha1", "served": True, "storage": True,
                          "schema": {"openAPIV3Schema": anything}}]})))
    prepare(cluster, "guarded", "edge")
    web, target = route_to("guarded/web", "edge"), {"group": GROUP, "kind": "HTTPRoute", "name": "web"}
    login = make(f"{group}/v1alpha1", "SecurityPolicy", "guarded/login", spec={"targetRefs": [target], "jwt": "hush"})
    cluster.apply(web, login, make(f"{group}/v1alpha1", "SecurityPolicy", "default/meddler",
                                   spec={"targetRef": target | {"namespace": "guarded"}}))
    sync = Sync(stage, cluster.env_for("minke", HOME), "--parent", "guarded/edge", "--target", "portable")
    until_condition(sync, cluster, web, "Accepted", "UnsupportedValue", under="edge")
    assert sync.fate("shop.test") == 403
    dump = minke("dump", env=cluster.admin).stdout
    assert "hush" not in dump
    assert minke.json("explain", "shop.test", "--parent", "guarded/edge", stdin=dump)["status"] == 403
    cluster.delete(login)
    sync.until_routed("shop.test", "web")


def test_definitions_that_came_later_are_followed(cluster):
    prepare(cluster, "late", "edge")
    cluster.apply(route_to("late/web", "edge"))
    cluster.early.until_routed("shop.test", "web")


def test_an_older_release_is_followed_in_the_versions_that_it_serves(cluster, start):
    """It changes a CRD, so it comes last."""
    path = f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/httproutes.{GROUP}"
    crd = cluster.request("GET", path)
    for entry in crd["spec"]["versions"]:
        entry["served"] = entry["name"] == "v1beta1"
    prepare(cluster, "older", "edge")
    web = route_to("older/web", "edge") | {"apiVersion": f"{GROUP}/v1beta1"}
    cluster.apply(web)
    running = start("older/edge")
    running.until_routed("shop.test", "web")
    cluster.request("PUT", path, crd)
    eventually(lambda: "items" not in cluster.request("GET", f"/apis/{GROUP}/v1/httproutes", check=False))
    web["spec"]["rules"] = [rule("/", "absent")]
    cluster.apply(web)
    for sync in (running, start("older/edge")):
        sync.until_routed("shop.test", 500)
    until_condition(running, cluster, web, "ResolvedRefs", "BackendNotFound", under="edge")
