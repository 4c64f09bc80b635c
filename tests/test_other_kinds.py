"""How Kong's kinds, IngressPoint and Claim route, as docs/other-kinds.md says."""

import json

import pytest

from route_samples import valid
from support import ingress, shared

KONG = "k8s.cdiscount.com/v1alpha1"


def kong_service(name="svc", **spec):
    return {"apiVersion": KONG, "kind": "KongService", "metadata": {"name": name},
            "spec": {"serviceName": "web", **spec}}


def kong_route(name, *paths, annotations=None, **spec):
    return {"apiVersion": KONG, "kind": "KongRoute", "metadata": {"name": name, "annotations": annotations or {}},
            "spec": {"kongServiceName": "svc", "hosts": ["example.com"], "paths": list(paths), **spec}}


def point(name, *urls, **spec):
    paths = [{"url": url, "service": {"name": f"s{n}", "port": 80}} for n, url in enumerate(urls)]
    return {"apiVersion": "minke.org/v1alpha1", "kind": "IngressPoint", "metadata": {"name": name},
            "spec": {**({"pathMap": {"example.com": paths}} if urls else {}), **spec}}


def service(name, *ports):
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name},
            "spec": {"ports": [{"name": port_name, "port": number} for port_name, number in ports]}}


def winner(minke, url, *flags):
    """The name of the object whose route wins in in.yaml, or the status."""
    answer = valid(minke.json("explain", url, "in.yaml", *flags), "explain")
    return answer["status"] or answer["route"]["object"].split("/")[-1]


def test_paths_are_joined_as_kong_joins_them(minke):
    rows = [json.loads(line) for line in shared("cases/kong-paths.jsonl").read_text().splitlines()]
    assert len(rows) == 30
    for row in rows:
        minke.write("in.yaml", kong_service(path=row["service_path"]),
                    kong_route("r", row["route_path"], stripPath=row["strip_path"]))
        answer = minke.json("explain", "example.com" + row["request"], "in.yaml")
        assert answer["upstream"]["path"] == row["upstream"], row


def test_a_kong_route_by_default_takes_get_strips_and_sends_the_services_name(minke):
    minke.write("in.yaml", kong_service(), kong_route("r", "/foo"), kong_route("x", r"/v\d+", preserveHost=True))
    assert minke.json("explain", "example.com/foobar", "in.yaml")["upstream"] == {"host": "web", "path": "/bar"}
    assert minke.json("explain", "example.com/v12/a", "in.yaml")["upstream"] == {"host": "example.com", "path": "/a"}
    assert [winner(minke, "example.com/foo", "-X", method) for method in ("HEAD", "POST")] == [502, 502]
    assert winner(minke, "example.com/foo../secret") == 400


def test_another_method_goes_on_to_the_next_route_and_plain_http_does_not(minke):
    minke.write("in.yaml", kong_service(), kong_route("a", "/a", methods=["POST"], protocols=["https"]),
                kong_route("b", "/", methods=["GET", "POST"]))
    assert winner(minke, "http://example.com/a") == "b"
    assert [winner(minke, f"{scheme}://example.com/a", "-X", "POST") for scheme in ("http", "https")] == [426, "a"]


@pytest.mark.parametrize("profile", ["minke", "kubernetes"])
def test_kong_routes_come_last_and_go_by_equal_path_then_regex_then_longest(minke, profile):
    minke.write("in.yaml", kong_service(), kong_route("a-short", "/a"), kong_route("b-long", "/a/b", "/in/deep"),
                kong_route("c-regex", "/a/[b-c]$"), ingress("z", "Prefix /in web"),
                kong_route("d-urgent", "/in/x", annotations={"minke.org/priority": "1"}))
    paths = ["/a/b", "/a/c", "/a/bb", "/a/d", "/in/deep", "/in/x"]
    assert [winner(minke, "example.com" + path, "--profile", profile) for path in paths] == [
        "b-long", "c-regex", "b-long", "a-short", "z", "d-urgent"]


def test_kongs_wildcards_come_after_the_one_label_wildcard_longest_first(minke):
    minke.write("in.yaml", kong_service(), ingress("label", "Prefix / web", host="*.example.com"),
                kong_route("wide", "/", hosts=["*.example.com"]), kong_route("deep", "/", hosts=["*.b.example.com"]),
                kong_route("start", "/", hosts=["shop.*"]))
    hosts = ["a.example.com", "a.c.example.com", "a.a.b.example.com", "shop.co.uk", "shop.a.example.com", "example.com"]
    assert [winner(minke, host) for host in hosts] == ["label", "wide", "deep", "start", "wide", 502]


@pytest.mark.parametrize("ports, chosen", [
    ([("a", 81)], 81), ([("a", 81), ("http", 82)], 82), ([("a", 81), ("b", 80)], 81)])
def test_a_kong_service_takes_the_port_named_http_or_else_the_first(minke, ports, chosen):
    minke.write("in.yaml", kong_service(), kong_route("r", "/"), service("web", *ports))
    assert minke.json("explain", "example.com", "in.yaml")["backend"]["port"] == chosen


@pytest.mark.parametrize("others", [[], [kong_service(), service("other", ("http", 80))]])
def test_a_kong_route_with_a_missing_reference_is_left_out_and_is_no_error(minke, others):
    minke.write("in.yaml", kong_route("r", "/"), ingress("fallback", host=None, default="other"), *others)
    assert winner(minke, "example.com") == "fallback"
    assert "warning" in minke("compile", "in.yaml", "-o", "out").stderr


def test_a_final_star_in_a_url_means_this_path_and_all_below_it(minke):
    minke.write("in.yaml", point("p", "/cart/*", "/v[0-9]/*", "/raw", "/*"))
    paths = ["/cart", "/cart/1", "/cartoon", "/v1", "/v1/x", "/v1x", "/rawer"]
    backends = [minke.json("explain", "example.com" + path, "in.yaml")["backend"]["name"] for path in paths]
    assert backends == ["s0", "s0", "s3", "s1", "s1", "s3", "s2"]


def test_a_streams_name_goes_to_the_stream_under_tls_only(minke):
    minke.write("in.yaml", point("db", type="network", host="db.example.com", tlsMode="Passthrough"),
                service("db", ("a", 5432)))
    answer = minke.json("explain", "https://db.example.com", "in.yaml", status=0)
    assert valid(answer, "explain")["stream"]["mode"] == "passthrough"
    assert (answer["backend"]["name"], answer["backend"]["port"]) == ("db", 5432)
    assert winner(minke, "http://db.example.com") == 502


def test_a_claim_gives_one_gateway_its_objects_and_its_address(minke):
    claim = {"apiVersion": "minke.org/v1alpha1", "kind": "Claim", "metadata": {"name": "edge"},
             "spec": {"class": "outer", "address": "127.0.0.1:8080"}}
    minke.write("in.yaml", claim, point("joined", "/a", claim="edge"), ingress("plain", "Prefix / web"),
                ingress("annotated", "Prefix /b web", annotations={"minke.org/claim": "edge"}))
    urls = [f"example.com/{path}" for path in "abc"]
    assert [winner(minke, url, "--claim", "edge") for url in urls] == ["joined", "annotated", 502]
    assert [winner(minke, url) for url in urls] == ["plain"] * 3
    minke("compile", "in.yaml", "-o", "out", "--claim", "edge")
    assert minke.json("inspect", "out")["address"] == "127.0.0.1:8080"


def test_a_stream_may_not_have_a_wildcard_host(minke):
    minke.write("in.yaml", point("db", type="network", host="*.example.com", tlsMode="Passthrough"))
    assert "wildcard" in minke("compile", "in.yaml", "-o", "out", status=1).stderr


def test_compile_counts_streams(minke):
    minke.write("in.yaml", point("db", type="network", port=5432))
    assert "1 stream" in minke("compile", "in.yaml", "-o", "out").stderr


@pytest.mark.parametrize("bad", [
    ingress("bad", "Prefix  web"), point("bad", ""), kong_route("bad"), kong_route("bad", ""),
    kong_route("bad", "/", hosts=[]), kong_route("bad", hosts=[]),
    {**kong_route("bad"), "apiVersion": "apim.cdiscount.com/v1alpha1", "spec": {"service": "svc"}},
])
def test_a_bad_object_does_not_close_what_it_never_named(minke, bad):
    minke.write("in.yaml", bad, kong_service(), ingress("good", host=None, default="web"))
    assert "error[" in minke("explain", "example.com", "in.yaml", status=1).stderr
    assert winner(minke, "example.com", "--skip-invalid") == "good"


@pytest.mark.parametrize("methods", [["get"], ["POST", 1], ["A" * n for n in range(1, 66)]])
def test_a_kong_route_with_bad_methods_fails_closed(minke, methods):
    minke.write("in.yaml", kong_service(), kong_route("bad", "/admin", methods=methods), kong_route("wide", "/"))
    assert [winner(minke, f"example.com/{path}", "--skip-invalid") for path in ("admin", "x")] == [503, "wide"]


def test_a_kong_routes_hosts_count_once_and_times_its_paths_are_limited(minke):
    minke.write("in.yaml", kong_service(), kong_route("r", "/", hosts=["example.com", "EXAMPLE.com"]))
    assert len(minke.json("explain", "example.com", "in.yaml")["candidates"]) == 1
    minke.write("in.yaml", kong_service(),
                kong_route("r", *(f"/{n}" for n in range(400)), hosts=[f"h{n}.org" for n in range(400)]))
    assert "limit of 100000 routes" in minke("compile", "in.yaml", "-o", "out", status=1).stderr
