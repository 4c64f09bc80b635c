"""`minke status`, offline."""

import json
import uuid

import jsonschema

from cluster.objects import claim, kong_route, kong_service, make, point, service
from support import ROOT, ingress


def statuses(minke, *objects, flags=(), status=0):
    answer = minke.json("status", minke.write("in.yaml", *objects), *flags, status=status)
    jsonschema.validate(answer, json.loads((ROOT / "schemas/status.schema.json").read_text()))
    return {entry["object"]: entry for entry in answer["objects"]}


def kong_id(name):
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "minke:" + name))


def test_kong_objects_are_registered(minke):
    route = kong_route("api", "backend")
    route["metadata"]["creationTimestamp"] = "2024-01-02T03:04:05Z"
    found = statuses(minke, route, kong_service("backend", path="/v1"), service("web", 8080))
    assert found["KongRoute/default/api"]["status"] == {
        "kongStatus": "Registered", "kongId": kong_id("KongRoute/default/api"), "url": "api.example.com:80/api",
        "serviceIdRef": kong_id("KongService/default/backend"), "createdAt": 1704164645000,
        "updatedAt": None}
    assert found["KongService/default/backend"]["status"] == {
        "kongStatus": "Registered", "kongId": kong_id("KongService/default/backend"), "url": "web:8080/v1",
        "createdAt": None, "updatedAt": None}


def test_a_missing_reference_is_a_warning_and_no_error(minke):
    found = statuses(minke, kong_route("lost", "nothing"), kong_route("api", "backend"), kong_service("backend"),
                     kong_service("unused"), service("other"))
    assert {entry["status"]["kongStatus"] for entry in found.values()} == {"Unregistered"}
    assert [entry["reason"] for entry in found.values()] == [
        "Service default/web does not exist", "KongService default/nothing does not exist",
        "Service default/web does not exist", "Service default/web does not exist"]
    done = minke("status", "in.yaml")
    assert done.stderr.count("warning[") == 4 and "error[" not in done.stderr
    assert done.stdout.splitlines()[2].split()[:2] == ["KongRoute/default/lost", "Unregistered"]


def test_not_served_is_a_rule_like_any_other(minke):
    def warnings(annotations=None):
        minke.write("in.yaml", kong_service("backend", annotations=annotations), service("other"))
        return minke("status", "in.yaml").stderr

    assert "commands: status, sync" in minke("lint", "--explain", "not-served").stdout
    assert "warning[not-served]" in warnings()
    assert warnings({"minke.org/ignore": "not-served"}) == ""
    (minke.folder / ".minke.yaml").write_text("rules: {not-served: 'off'}\n")
    assert warnings() == ""


def test_another_namespace_is_judged_as_sync_does(minke):
    minke.write("in.yaml", point("shop/p", backend={"name": "web", "namespace": "lib", "port": 80}), service("lib/web"))
    assert "warning[cross-namespace-reference]" in minke("status", "in.yaml").stderr
    assert "cross-namespace-reference" not in minke("status", "in.yaml", "--allow-cross-namespace").stderr


def test_files_with_no_service_are_taken_as_partial(minke):
    assert statuses(minke, kong_service("backend"))["KongService/default/backend"]["served"]


def test_the_other_spelling_gets_both_names_of_the_reference(minke):
    group = "apim.cdiscount.com/v1alpha1"
    found = statuses(minke, make(group, "KongService", "s", spec={"host": "a.internal", "port": 81}),
                     make(group, "KongRoute", "r", spec={"service": "s", "methods": ["GET"]}))
    assert found["KongService/default/s"]["status"]["url"] == "a.internal:81/"
    assert found["KongRoute/default/r"]["status"]["serviceRefId"] == kong_id("KongService/default/s")


def test_a_bad_object_is_shown_beside_the_good_ones(minke):
    found = statuses(minke, ingress("bad", "Prefix api web"), ingress("good", "Prefix / web"),
                     kong_service("unused", retries=-1), status=1)
    assert {name: entry["served"] for name, entry in found.items()} == {
        "Ingress/default/bad": False, "Ingress/default/good": True, "KongService/default/unused": False}


def test_the_loser_of_a_port_is_not_served(minke):
    found = statuses(minke, *(point(name, type="network", port=5432) for name in "ab"), status=1)
    assert [entry["served"] for entry in found.values()] == [True, False]


def test_a_kong_service_has_its_own_class_or_that_of_its_routes(minke):
    edge = {"kubernetes.io/ingress.class": "edge"}
    objects = [kong_route("api", "used", edge), kong_service("used"), kong_service("unused"),
               kong_service("named", annotations=edge)]
    assert list(statuses(minke, *objects, flags=["--class", "edge"])) == [
        "KongRoute/default/api", "KongService/default/named", "KongService/default/used"]


def test_addresses(minke):
    objects = [ingress("web", "Prefix / web"), point("l7"), point("l4", type="network", port=5432)]
    found = statuses(minke, *objects, flags=["--publish-address", "LB.example.com,192.0.2.1"])
    balancer = {"ingress": [{"ip": "192.0.2.1"}, {"hostname": "lb.example.com"}]}
    assert [entry["status"] for entry in found.values()] == [
        {"loadBalancer": balancer}, {"address": None, "loadBalancer": balancer},
        {"address": "192.0.2.1", "loadBalancer": None}]


def test_a_claim_gives_its_address(minke):
    joined = ingress("web", "Prefix / web", annotations={"minke.org/claim": "edge"})
    found = statuses(minke, claim("edge", "192.0.2.7:8080"), joined, point("other"), flags=["--claim", "edge"])
    assert {name: entry["status"] for name, entry in found.items()} == {
        "Claim/edge": {"address": "192.0.2.7:8080"},
        "Ingress/default/web": {"loadBalancer": {"ingress": [{"ip": "192.0.2.7"}]}}}


def test_an_input_with_nothing_to_show_is_unusable(minke):
    assert "--allow-empty" in minke("status", minke.write("in.yaml", service("web")), status=2).stderr
