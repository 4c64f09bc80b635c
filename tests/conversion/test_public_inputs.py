"""Other people's Ingresses, the traps of another converter, and a real API server's word on the result."""

import json

import pytest
import yaml

from apiserver import install_crds, running_api_server
from conversion.converting import USUAL, convert, convert_file, fates
from conversion.test_objects import CORS, GRPC, STREAMS, VERIFIED, crowd, with_issuers
from route_samples import OTHER_KINDS
from support import shared

SHOP = "http://shop.example.com"
TRAPS = {
    "strip-prefix": ({"api": "differs letter-case", "web": "differs letter-case"},
                     {SHOP + "/api/x": "api /x", SHOP + "/LOGINx": "login /LOGINx"}),
    "hostless-regex": ({"api": "differs letter-case"}, {"http://any.test/api/x": "api /x"}),
    "headers": ({"legacy": "same"}, {SHOP + "/legacy/x": "legacy /"}),
    "trailing-slash": ({"web": "same"}, {SHOP + "/docs": f"301 {SHOP}/docs/", SHOP + "/docs/": "docs /docs/"}),
    "redirects": ({"app": "differs redirect-query", "offloaded": "differs listener", "old": "differs redirect"},
                  {SHOP + "/": f"302 {SHOP}/home", "http://www.shop.example.com/x": f"308 {SHOP}/x",
                   "http://lb.example.com/x": "308 https://lb.example.com/x"}),
    "canary": ({"web": "same", "web-canary": "same"}, {SHOP + "/": "web:90 web-next:10 /"}),
    "default-backend": ({"blog": "same", "shop": "same", "tenants": "differs wildcard-depth"},
                        {"http://blog.example.com/x": "404", SHOP + "/x": "shop-fallback /x"}),
    "two-namespaces": ({"api": "same", "web": "same"}, {"https://shop.example.com/api": "api /api"}),
    "same-path": ({"first": "same", "second": "same"}, {SHOP + "/": "first /"}),
    "access": ({"admin": "blocked access backend-tls"}, {"http://admin.example.com/": "500"}),
}


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_converted_rightly_or_reported(minke, name):
    verdicts, answers = TRAPS[name]
    source = shared(f"corpus/migration/traps/{name}.in.yaml")
    converted = convert_file(minke, source)
    assert converted.verdicts == verdicts
    assert dict(zip(answers, fates(minke, *answers))) == answers
    minke("diff", source, "new.yaml", *USUAL, status=converted.status)


@pytest.mark.parametrize("name", ["canary", "headers", "trailing-slash", "two-namespaces", "default-backend"])
def test_cases_from_the_old_side_pass_on_the_new(minke, name):
    source = shared(f"corpus/migration/traps/{name}.in.yaml")
    convert_file(minke, source)
    minke("test", minke.write("cases.yaml", minke("test", "--generate", source).stdout), "new.yaml")


def corpus():
    root = shared("corpus")
    judged = [json.loads(line) for line in (root / "verdicts.jsonl").read_text().splitlines()]
    return [root / one["file"] for one in judged if one["verdict"] != "no-ingress"] + sorted(root.glob("*/*/*.in.yaml"))


def test_a_real_api_server_accepts_every_output(minke, tmp_path_factory):
    texts = [convert_file(minke, path).text for path in corpus()]
    texts += [convert(minke, *objects).text
              for objects in (crowd(), with_issuers(), [GRPC], [VERIFIED], [CORS], [OTHER_KINDS, STREAMS])]
    objects = [one for text in texts for one in yaml.load_all(text, yaml.CSafeLoader)]
    assert {one["kind"] for one in objects} == {"Gateway", "ListenerSet", "HTTPRoute", "GRPCRoute", "TLSRoute",
                                                "TCPRoute", "ReferenceGrant", "BackendTLSPolicy"}
    for number, text in enumerate(texts):
        minke.write(f"all/case-{number}.yaml", text)
    spaces = [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
              for name in {one["metadata"]["namespace"] for one in objects}]
    with running_api_server(tmp_path_factory.mktemp("kube")) as server:
        install_crds(server, "-f", shared("cases/gateway-api/crds"))
        server.kubectl("apply", "-f", "-", stdin=yaml.safe_dump_all(spaces))
        done = server.kubectl("create", "--dry-run=server", "--validate=strict", "-f", minke.folder / "all")
    assert done.stdout.count("created (server dry run)") == len(objects)
