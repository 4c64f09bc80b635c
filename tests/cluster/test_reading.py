"""`minke dump`, --cluster and --onto cluster, against a fake kubectl."""

import base64
import json

import pytest
import yaml

from cluster.fake_cluster import EXPIRED, FORBIDDEN, NOT_FOUND, REFUSED
from cluster.objects import DEFAULT_CLASS, encoded, endpoint_slice, kong_route, make, point, secret, service
from support import ingress

CERTIFICATE = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
KEY = "-----BEGIN PRIVATE KEY-----\nhush\n-----END PRIVATE KEY-----\n"


def dumped(minke, fake, *flags):
    return json.loads(minke("dump", "--format", "json", *flags, env=fake.env).stdout)["items"]


def names(items):
    return [f"{item['kind']}/{item['metadata']['name']}" for item in items]


def test_a_dump_is_sorted_and_free_of_bookkeeping(minke, fake):
    noisy = ingress("b", "Prefix / web", annotations={"kubectl.kubernetes.io/last-applied-configuration": "{}"})
    noisy["metadata"].update(managedFields=[{"manager": "kubectl"}], generation=3)
    fake.apply(service("web"), kong_route("r", "s"), noisy, ingress("a", "Prefix /a web"))
    items = dumped(minke, fake)
    assert names(items) == ["Ingress/a", "Ingress/b", "KongRoute/r", "Service/web"]
    assert list(items[1]["metadata"]) == ["creationTimestamp", "name", "namespace", "uid"]


def test_yaml_and_json_hold_the_same_values(minke, fake):
    texts = ["", "on", "No", "null", "~", "1e3", "0x1F", "1:30", "2024-01-02", "a: b", "a #b", " a", "a ", "- a", "<<",
             "two\nlines\n", "tab\t", "\x00\x7f\x85\u2028\ufeff", "é😀", "'\"\\", "a:", "=", "word " * 100]
    fake.apply(ingress("web", "Prefix / web", annotations={f"k{i}": text for i, text in enumerate(texts)} | {"y": "y"}))
    minke("dump", "-o", "dump.yaml", env=fake.env)
    assert yaml.safe_load((minke.folder / "dump.yaml").read_text())["items"] == dumped(minke, fake)
    assert minke.json("explain", "example.com/", "dump.yaml")["route"]["object"] == "Ingress/default/web"


def test_an_empty_cluster_gives_an_empty_list(minke, fake):
    assert yaml.safe_load(minke("dump", env=fake.env).stdout)["items"] == dumped(minke, fake) == []


def test_no_private_key_reaches_a_dump(minke, fake):
    combined = secret("combined", KEY + CERTIFICATE + KEY, KEY, annotations={"example.com/original": KEY})
    combined["data"]["password"] = encoded("hush")
    fake.apply(combined, make("v1", "Secret", "password", data={"password": encoded("hush")}))
    [item] = dumped(minke, fake)
    assert item["metadata"]["annotations"] == {"minke.org/key-removed": "true"}
    assert {key: base64.b64decode(value).decode() for key, value in item["data"].items()} == {"tls.crt": CERTIFICATE}


def test_a_cluster_with_no_secret_is_not_partial(minke, fake):
    fake.apply(ingress("web", "Prefix / web", tls=[{"secretName": "gone"}]), service("web"))
    assert "missing-secret" in minke("lint", "--cluster", env=fake.env).stdout
    assert "missing-secret" not in minke("lint", "--cluster", "--no-secrets", env=fake.env).stdout


def test_a_list_starts_over_when_its_pages_expire(minke, fake):
    fake.apply(*(service(f"s{i}") for i in range(1001)))
    answers = [EXPIRED]
    fake.fault = lambda call: answers.pop() if "continue" in call.query and answers else None
    assert len(dumped(minke, fake)) == 1001
    assert len(fake.called("list", "services")) == 2 + 3


def test_a_crd_that_is_not_installed_is_fine_even_if_forbidden(minke, fake):
    fake.installed = set()
    fake.fault = lambda call: FORBIDDEN if call.plural == "kongroutes" else None
    fake.apply(service("web"))
    assert names(dumped(minke, fake)) == ["Service/web"]


@pytest.mark.parametrize("plural, answer, expected", [
    ("kongroutes", FORBIDDEN, 'without the permission "list" on kongroutes.k8s.cdiscount.com'),
    ("secrets", FORBIDDEN, 'without the permission "list" on secrets'),
    ("ingresses", NOT_FOUND, "cannot list ingresses.networking.k8s.io"),
    ("claims", REFUSED, "connection refused"),
    ("services", {"out": "<html>sign in</html>"}, "not a list"),
    ("services", {"out": '{"kind": "Status"}'}, "not a list"),
    ("services", {"out": '{"items": [{"metadata": {"name": "a"}}, {"meta'}, "not a list"),
    ("services", {"out": '{"items": [7]}'}, "has no name"),
])
def test_a_failed_list_is_never_taken_as_empty(minke, fake, plural, answer, expected):
    fake.fault = lambda call: answer if call.plural == plural else None
    assert expected in minke("dump", "-o", "dump.yaml", env=fake.env, status=2).stderr
    assert not (minke.folder / "dump.yaml").exists()


def test_flags_reach_kubectl_as_they_are(minke, fake):
    dumped(minke, fake, "--context", "a b; $(c)", "--kubeconfig=-d", "--no-secrets")
    assert fake.kubectl_log("args")[3:] == ["--context=a b; $(c)", "--kubeconfig=-d"]
    assert not fake.called("list", "secrets")


def test_namespaces_narrow_the_lists_but_hide_no_backend(minke, fake):
    fake.apply(point("shop/p", backend={"name": "web", "namespace": "lib", "port": 80}), ingress("lib/i", default="x"),
               service("lib/web"), endpoint_slice("lib/web", 8000), service("other/web"))
    outcome = minke.json("explain", "point.example.com/", "--cluster", "-n", "shop", "--allow-cross-namespace",
                         env=fake.env, status=0)
    assert (outcome["backend"]["namespace"], outcome["status"]) == ("lib", None)
    assert [call.namespace for call in fake.called("list", "services")] == ["shop", "lib"]
    assert [call.namespace for call in fake.called("list", "ingresses")] == ["shop"]


def test_files_are_laid_onto_the_cluster(minke, fake):
    fake.apply(ingress("web", "Prefix / old"), service("new"))
    minke.write("in.yaml", ingress("web", "Prefix / new"))
    [change] = minke.json("diff", "--onto", "cluster", "in.yaml", env=fake.env, status=1)["changes"]
    assert [change[side]["backend"]["name"] for side in ("old", "new")] == ["old", "new"]
    assert minke.json("explain", "example.com/", "--cluster", env=fake.env)["status"] == 503


def test_the_settings_of_ingress_nginx_may_be_forbidden(minke, fake):
    fake.apply(ingress("web", "Prefix / web", ingressClassName="other"))
    fake.fault = lambda call: FORBIDDEN if call.plural == "configmaps" else None
    assert minke("dump", env=fake.env).stderr == "" and not fake.called("list", "configmaps")
    fake.apply(ingress("web", "Prefix / web", ingressClassName="nginx"))
    assert "may not list configmaps" in minke("dump", env=fake.env).stderr
    assert "default settings are assumed" in minke("explain", "example.com/", "--cluster", env=fake.env).stderr
    fake.fault = lambda call: REFUSED if call.plural == "configmaps" else None
    assert "cannot list configmaps" in minke("dump", env=fake.env, status=2).stderr


def test_what_is_wrong_in_the_cluster_is_said_once(minke, fake):
    fake.apply(DEFAULT_CLASS, kong_route("lost", "nothing"),
               ingress("foreign", "Prefix / web", ingressClassName="other"))
    minke.write("in.yaml", ingress("web", "Prefix / new"))
    errors = minke("diff", "--onto", "cluster", "in.yaml", env=fake.env, status=1).stderr
    assert errors.count("warning[missing-kong-service]") == 1


@pytest.mark.parametrize("args, expected", [
    (["status", "--cluster", "in.yaml"], "use --onto cluster"),
    (["status", "--context", "prod", "in.yaml"], "--context needs --cluster"),
    (["dump", "-n", "../x"], "cannot be the name of a namespace"),
    (["dump", "-o", "yaml"], "--format yaml"),
    (["sync", "-o", "no/such/folder"], "cannot write no/such/folder"),
    (["sync", "-o", "out", "--publish-service", "minke"], "NAMESPACE/NAME"),
    (["sync", "-o", "out", "--parent", "edge"], "NAMESPACE/NAME"),
    (["sync", "-o", "out", "--publish-address", "192.0.2.1:80"], "without a port"),
    (["sync", "-o", "out", "--profile", "ingress-nginx"], "is a model"),
])
def test_wrong_usage(minke, fake, args, expected):
    assert expected in minke(*args, env=fake.env, status=2).stderr


@pytest.mark.parametrize("args", [["dump"], ["sync", "-o", "out"]])
def test_without_kubectl(minke, args):
    assert "cannot run kubectl: it is not on PATH" in minke(*args, env={"PATH": str(minke.folder)}, status=2).stderr
