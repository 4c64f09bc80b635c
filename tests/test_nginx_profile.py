"""The profile ingress-nginx: what the controller makes of Ingresses and their annotations."""

import itertools

import pytest

from support import ingress

PROFILE = ("--profile", "ingress-nginx")


def nginx(name, *paths, day=None, host="example.com", default=None, tls=None, **settings):
    """An Ingress created on that day, or undated. use_regex="true" is that annotation."""
    annotations = {"nginx.ingress.kubernetes.io/" + k.replace("_", "-"): v for k, v in settings.items()}
    made = ingress(name, *paths, host=host, default=default, annotations=annotations, **({"tls": tls} if tls else {}))
    if day:
        made["metadata"]["creationTimestamp"] = f"2024-01-{day:02}T00:00:00Z"
    return made


def service(name, *ports, ready=True):
    addresses = [{"ip": "10.0.0.1"}] if ready else []
    ports = ports or [{"port": 80}]
    return [{"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": {"ports": list(ports)}},
            {"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": name},
             "subsets": [{"addresses": addresses, "ports": [{"name": p.get("name", ""), "port": 1} for p in ports]}]}]


def explain(minke, url, *objects):
    url = "http://example.com" + url if url.startswith("/") else url
    return minke.json("explain", url, minke.write("a.yaml", *objects), *PROFILE)


def fate(minke, url, *objects):
    """The Service's name, or the status with its Location."""
    outcome = explain(minke, url, *objects)
    if outcome.get("refused") or outcome.get("unknown"):
        return "refused" if outcome.get("refused") else "unknown"
    if outcome["status"]:
        return f"{outcome['status']} {outcome.get('location', '')}".strip()
    return outcome["backend"]["name"]


@pytest.mark.parametrize("setting", [{"rewrite_target": "/"}, {"use_regex": "true"}])
@pytest.mark.parametrize("kind", ["Exact", "Prefix", "Regex"])
def test_one_annotation_makes_every_path_of_its_host_a_regex(minke, setting, kind):
    plain = nginx("two", f"{kind} /hello hello")
    flagged = nginx("one", "Exact /assets assets", **setting)
    for path in ["/hello/x", "/HELLO", "/hellothere"]:
        assert fate(minke, path, flagged, plain) == "hello"
    elsewhere = nginx("one", "Exact /assets assets", host="other.com", **setting)
    assert fate(minke, "/HELLO", elsewhere, plain) == "404"


def test_a_rewrite_to_the_path_itself_counts_only_once_the_path_is_expanded(minke):
    first = nginx("first", "Exact /b b", day=1)
    assert fate(minke, "/B", first, nginx("a", "Exact /a a", day=2, rewrite_target="/a")) == "404"
    assert fate(minke, "/B", first, nginx("a", "Prefix /a a", day=2, rewrite_target="/a")) == "b"


@pytest.mark.parametrize("kind", ["Prefix", "Exact", "Regex"])
def test_a_path_with_a_final_slash_redirects_unless_it_is_a_regex(minke, kind):
    path = f"{kind} /foo/ web"
    assert fate(minke, "/foo?x=1", nginx("a", path, "Prefix / root")) == "301 http://example.com/foo/?x=1"
    assert fate(minke, "/foo", nginx("a", path, rewrite_target="/")) == "404"
    assert fate(minke, "/foo", nginx("a", path, "Exact /foo bare")) == "bare"


@pytest.mark.parametrize("kinds", sorted(set(itertools.permutations(["Exact", "Prefix", "Prefix"]))))
def test_equal_paths_break_nginx_only_behind_one_of_the_other_type(minke, kinds):
    objects = [nginx(f"i{day}", f"{kind} /a s{day}", day=day) for day, kind in enumerate(kinds, 1)]
    assert fate(minke, "http://other.com/", *objects) == ("refused" if kinds[0] == "Exact" else "404")


def test_a_refusal_names_both_paths_and_ends_in_regex_mode(minke):
    twins = nginx("a", "Prefix /a one", "Prefix /a/ two")
    shown = minke("explain", "example.com/", minke.write("a.yaml", twins), *PROFILE, status=1).stdout
    assert "nginx refuses this configuration (Prefix /a/ of default/a" in shown and "Prefix /a of" in shown
    assert fate(minke, "/a/", twins, nginx("b", "Prefix /b b", use_regex="true")) == "two"


@pytest.mark.parametrize("profile, missed", [("minke", 502), ("kubernetes", 404), ("ingress-nginx", 404)])
def test_a_wildcard_host_stands_for_one_label(minke, profile, missed):
    minke.write("a.yaml", ingress("a", "Prefix / web", host="*.example.com"))
    statuses = [minke.json("explain", host, "a.yaml", "--profile", profile)["status"]
                for host in ["a.example.com", "a.b.example.com", "example.com"]]
    assert statuses == [None, missed, missed]


@pytest.mark.parametrize("profile", ["minke", "kubernetes", "ingress-nginx"])
def test_a_prefix_ends_at_a_slash_and_a_host_at_its_port(minke, profile):
    minke.write("a.yaml", ingress("a", "Prefix /v1 api", "Prefix / web", host="app.example.com"))
    urls = {"app.example.com/v11": "web", "app.example.com/v1": "api", "app.example.com:80/v1/x": "api",
            "APP.example.com.:8443/v1.": "web"}
    assert {u: minke.json("explain", u, "a.yaml", "--profile", profile)["backend"]["name"] for u in urls} == urls


def test_a_narrower_regex_loses_to_an_earlier_one_but_not_under_nginx(minke):
    both = nginx("a", "Regex /api/v2/(.*) wide", "Regex /api/v2/(media/.*) media", use_regex="true")
    assert fate(minke, "/api/v2/media/x", both) == "media"
    own = ("a.yaml", "--profile", "minke")
    assert minke.json("explain", "example.com/api/v2/media/x", *own)["backend"]["name"] == "wide"
    assert [route["dead"] for route in minke.json("routes", *own)["sets"][0]["routes"]] == [False, True]


def test_the_oldest_wins_then_the_last_by_name(minke):
    assert fate(minke, "/a", nginx("a", "Prefix /a old", day=1), nginx("z", "Prefix /a new", day=2)) == "old"
    tied = explain(minke, "/a", nginx("a", "Prefix /a a", day=1), nginx("z", "Prefix /a z", day=1))
    assert tied["backend"]["name"] == "z" and "caveat" not in tied
    assert fate(minke, "/a", nginx("a", "Prefix /a applied", day=9), nginx("z", "Prefix /a planned")) == "applied"


@pytest.mark.parametrize("first, second, doubtful", [
    (nginx("a", "Prefix /a a"), nginx("z", "Prefix /a z"), True),
    (nginx("a", "Prefix /a a", day=1), nginx("z", "Prefix /a z"), True),
    (nginx("a", "Prefix /x a", default="d"), nginx("z", "Prefix /y z"), True),
    (nginx("a", "Exact /a a", use_regex="true"), nginx("z", "Prefix /a z"), True),
    (nginx("a", "Exact /a a"), nginx("z", "Prefix /a w", "Prefix /a z"), True),
    (nginx("a", "Prefix /a same"), nginx("z", "Prefix /a same"), False),
    (nginx("a", "Prefix /a a"), nginx("z", "Prefix /b z"), False),
    (nginx("a", "Exact /a a"), nginx("z", "Prefix /a z"), False),
])
def test_it_says_when_undated_objects_decide(minke, first, second, doubtful):
    assert ("caveat" in explain(minke, "/a", first, second)) == doubtful
    shown = minke("explain", "example.com/a", "a.yaml", *PROFILE, status=None).stdout
    assert ("undated objects decide this" in shown) == doubtful


def test_nothing_falls_through_to_another_server(minke):
    objects = [nginx("a", "Prefix /a a"), nginx("w", "Prefix / wild", host="*.com"),
               nginx("h", "Prefix / any", host=None)]
    assert [fate(minke, url, *objects) for url in ["/b", "x.com/b", "x.org/b"]] == ["404", "wild", "any"]
    assert explain(minke, "/b", *objects)["route"] is None
    minke("explain", "example.com/b", "a.yaml", *PROFILE, status=1)


def test_only_the_first_ingress_of_a_host_gives_its_default_backend(minke):
    assert fate(minke, "/x", nginx("a", "Prefix /a a", day=1), nginx("b", "Prefix /b b", day=2, default="d")) == "404"
    assert fate(minke, "/x", nginx("a", "Prefix /a a", day=3), nginx("b", "Prefix /b b", day=2, default="d")) == "d"


def test_the_catch_all(minke):
    ruleless = nginx("d", host=None, default="d", day=2, rewrite_target="/x")
    hostless = nginx("h", "Prefix / root", "Prefix /a a", host=None, day=1)
    assert [fate(minke, p, ruleless, hostless) for p in ["/", "/A", "/a", "/healthz"]] == ["d", "d", "a", "200"]
    assert explain(minke, "/b", ruleless)["upstream"]["path"] == "/b"
    assert fate(minke, "/b", nginx("h", "Prefix /a a", host=None, default="d")) == "404"


def test_without_use_regex_a_path_is_literal_and_the_root_hides_an_exact_one_with_it(minke):
    assert [fate(minke, p, nginx("a", "Regex /a.* a")) for p in ["/ab", "/a.*/b"]] == ["404", "a"]
    assert fate(minke, "/", nginx("a", "Exact / a")) == "a"
    assert fate(minke, "/", nginx("a", "Exact / a", use_regex="true")) == "404"


def test_what_the_backend_is_sent(minke):
    rewriting = nginx("a", "Regex /api(/|$)(.*) a", rewrite_target="/$2", upstream_vhost="inner")
    assert explain(minke, "/API/a%2Fb%20c?q", rewriting)["upstream"] == {"host": "inner", "path": "/a/b%20c",
                                                                         "query": "q"}
    assert explain(minke, "/b/..//a", nginx("a", "Prefix /a a"))["upstream"]["path"] == "/b/..//a"


@pytest.mark.parametrize("settings, url, expected", [
    ({"permanent_redirect": "https://new.example$request_uri"}, "/a/b?c", "404"),
    ({"permanent_redirect": "https://new.example", "permanent_redirect_code": "308"}, "/a", "308 https://new.example"),
    ({"permanent_redirect": "https://p", "temporal_redirect": "https://t"}, "/other", "302 https://t"),
    ({"app_root": "/a"}, "/?x", "302 http://example.com/a"),
    ({"from_to_www_redirect": "true"}, "https://www.example.com/a/", "308 https://example.com/a"),
    ({"force_ssl_redirect": "true"}, "/a/", "308 https://example.com/a"),
    ({"force_ssl_redirect": "true", "preserve_trailing_slash": "true"}, "/a/", "308 https://example.com/a/"),
    ({"tls": [{"secretName": "s"}]}, "/missing", "308 https://example.com/missing"),
    ({"tls": [{"secretName": "s"}]}, "https://example.com/a", "a"),
    ({"tls": [{"secretName": "s"}], "ssl_redirect": "false"}, "/a", "a"),
    ({"tls": [{"secretName": "s"}]}, "/.well-known/acme-challenge/token", "solver"),
])
def test_redirects(minke, settings, url, expected):
    assert fate(minke, url,
                nginx("a", "Prefix /a a", "Regex /.well-known/acme-challenge/token solver", **settings)) == expected


def test_a_canary_follows_its_primarys_service_port(minke):
    primary = nginx("main", "Prefix /a v1", "Prefix /b v1", "Prefix /c other")
    canary = nginx("new", "Prefix /a v2", "Prefix /d v3", canary="true", canary_weight="10", canary_by_header="X-New")
    split = explain(minke, "/b", primary, canary)
    assert (split["backend"]["name"], split["canary"]["backend"]["name"], split["canary"]["weight"]) == ("v1", "v2", 10)
    assert split["canary"]["summary"] == "default/v2:80 takes header X-New: always, else 10% of requests"
    assert "canary" not in explain(minke, "/c", primary, canary)
    assert fate(minke, "/d", primary, canary) == fate(minke, "/a", canary) == "404"


@pytest.mark.parametrize("path, weight, expected",
                         [("Prefix", "100", "v2"), ("Prefix", "0", "v1"), ("Exact", "50", "v1")])
def test_a_canary_that_makes_no_split(minke, path, weight, expected):
    outcome = explain(minke, "/a", nginx("main", "Prefix /a v1"),
                      nginx("new", f"{path} /a v2", canary="true", canary_weight=weight))
    assert outcome["backend"]["name"] == expected and "canary" not in outcome


def test_a_port_may_be_named_by_its_target(minke):
    web = service("web", {"name": "http", "port": 80, "targetPort": 8080})
    assert explain(minke, "/", nginx("a", "Prefix / web:8080"), *web)["backend"]["port"] == 80


def test_a_service_with_no_endpoints(minke):
    services = service("web", ready=False) + service("sorry")
    assert fate(minke, "/", nginx("a", "Prefix / web"), *services) == "503"
    assert fate(minke, "/", nginx("a", "Prefix / web", default_backend="sorry"), *services) == "sorry"


def test_what_depends_on_pcre_alone_is_unknown(minke):
    ahead = nginx("a", "Regex /a/(?!x) ahead", "Prefix /a/bbbbbbbb long", "Prefix /a a", "Prefix /b b",
                  use_regex="true")
    assert [fate(minke, p, ahead) for p in ["/A/y", "/a/bbbbbbbb", "/a", "/b"]] == ["unknown", "long", "a", "b"]
    alias = nginx("a", "Prefix / a", server_alias="~^(?=www)")
    assert [fate(minke, url, alias) for url in ["/", "other.com"]] == ["a", "unknown"]
    assert fate(minke, "/", nginx("a", "Prefix / a", rewrite_target="/$remote_user")) == "unknown"


def test_the_class_field_beats_the_annotation(minke):
    both = ingress("a", "Prefix / a", annotations={"kubernetes.io/ingress.class": "old"}, ingressClassName="nginx")
    both["metadata"].update(uid="1", resourceVersion="1", creationTimestamp="2024-01-01T00:00:00Z")
    minke.write("a.yaml", both)
    minke("explain", "example.com", "a.yaml", "--class", "nginx", *PROFILE)
    minke("explain", "example.com", "a.yaml", "--class", "old")


def test_an_ingress_with_a_snippet_is_left_out_aloud(minke):
    assert fate(minke, "/a", nginx("a", "Prefix /a a", configuration_snippet="deny all;")) == "404"
    assert "configuration-snippet" in minke("routes", "a.yaml", *PROFILE).stderr


def config_map(name="ingress-nginx-controller", version=None, **data):
    labels = {"app.kubernetes.io/version": version} if version else {}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "labels": labels},
            "data": {key.replace("_", "-"): value for key, value in data.items()}}


SNIPPETS = config_map(allow_snippet_annotations="true", annotations_risk_level="Critical")
TLS = [{"secretName": "s"}]


@pytest.mark.parametrize("settings, expected", [
    (SNIPPETS, "418"),
    (config_map(allow_snippet_annotations="true"), "418"),
    (config_map(version="1.8.1"), "418"),
    (config_map(version="1.12.0", allow_snippet_annotations="true"), "404"),
    (config_map(annotations_risk_level="Critical"), "a"),
    (config_map("unrelated", annotations_risk_level="Critical"), "404"),
])
def test_the_config_map_decides_about_snippets(minke, settings, expected):
    assert fate(minke, "/a", nginx("a", "Prefix /a a", configuration_snippet="return 418;"), settings) == expected


@pytest.mark.parametrize("data, expected", [
    ({"ssl_redirect": "false"}, "a"), ({"http_redirect_code": "301"}, "301 https://example.com/a"),
    ({"no_tls_redirect_locations": "/x, /a"}, "a"), ({"location_snippet": "return 410;"}, "410"),
    ({"server_snippet": "return 403;"}, "403")])
def test_the_config_map_may_come_by_a_flag(minke, data, expected):
    minke.write("conf/nginx.yaml", config_map("any-name", **data))
    minke.write(".minke.yaml", "controller-config: conf/nginx.yaml\n")
    assert fate(minke, "/a", nginx("a", "Prefix /a a", tls=TLS)) == expected
    assert "holds no ConfigMap" in minke("routes", "a.yaml", "--controller-config", "a.yaml", status=2).stderr


def test_a_snippet_leaves_unknown_only_what_reaches_it(minke):
    objects = [nginx("a", "Prefix /a a", configuration_snippet="rewrite ^/a/(.*) /$1 last;"), SNIPPETS,
               nginx("b", "Prefix / b", server_snippet="location /c { proxy_pass http://x; } rewrite ^/d /e;"),
               nginx("c", "Prefix / c", host="c.com", server_snippet="if ($bad) { return 403; }")]
    urls = ["/a/x", "/c/x", "/d", "http://c.com/", "/b"]
    assert [fate(minke, url, *objects) for url in urls] == ["unknown"] * 4 + ["b"]


@pytest.mark.parametrize("snippet", ["rewrite ^ /x last;", "add_header A b;", "allow 10.0.0.0/8; deny all;"])
def test_a_snippet_hides_no_change_of_backend(minke, snippet):
    for name in "old", "new":
        minke.write(name + ".yaml", nginx("a", f"Prefix / {name}", configuration_snippet=snippet), SNIPPETS)
    minke("diff", "old.yaml", "old.yaml", *PROFILE)
    minke("diff", "old.yaml", "new.yaml", *PROFILE, status=1)


def test_headers(minke):
    site = nginx("a", "Prefix /a a", tls=TLS, ssl_redirect="false",
                 configuration_snippet='more_set_headers "X-Frame-Options: DENY"; proxy_set_header X-Team shop;')
    plain, secure = (explain(minke, scheme + "://example.com/a", site, SNIPPETS) for scheme in ("http", "https"))
    assert plain["response_headers"] == {"x-frame-options": "DENY"}
    assert plain["upstream"]["headers"] == {"x-team": "shop"}
    assert secure["response_headers"]["strict-transport-security"] == "max-age=31536000; includeSubDomains"
    site = nginx("a", "Prefix /a a", tls=TLS)
    assert "response_headers" not in explain(minke, "https://example.com/a", site, config_map(hsts="false"))


@pytest.mark.parametrize("settings, expected", [
    ({"rewrite_target": "/b?c=d"}, "a"), ({"whitelist_source_range": "10.0.0.0/8;"}, "503"),
    ({"whitelist_source_range": "10.0.0.0/8, ::1"}, "a"), ({"server_alias": "a.com b.com"}, "404")])
def test_a_value_that_fails_its_check(minke, settings, expected):
    site = nginx("a", "Prefix /a a", **settings)
    assert fate(minke, "/a", site) == expected
    assert expected != "a" or explain(minke, "/a", site)["upstream"]["path"] == "/a"


def test_an_older_release_checks_no_values(minke):
    site = nginx("a", "Prefix /a a", permanent_redirect="https://new.example$request_uri")
    assert fate(minke, "/a/b?c", site, config_map(version="1.11.5")) == "301 https://new.example/a/b?c"


def test_a_wildcards_certificate_redirects_the_hosts_under_it(minke):
    objects = [nginx("wide", "Prefix / w", host="*.example.com", tls=TLS),
               nginx("m", "Prefix / m", host="m.example.com"), nginx("deep", "Prefix / deep", host="n.m.example.com")]
    assert [fate(minke, f"http://{host}.example.com/x", *objects) for host in ("m", "n.m")] == [
        "308 https://m.example.com/x", "deep"]


@pytest.mark.parametrize("paths", list(itertools.permutations(["Prefix /a v2", "Prefix /stray v2"])))
def test_one_unmatched_path_deletes_a_canary(minke, paths):
    canary = nginx("new", *paths, canary="true", canary_weight="100")
    assert fate(minke, "/a", nginx("main", "Prefix /a v1"), canary) == "v1"


def test_how_a_port_is_found(minke):
    assert explain(minke, "/", nginx("a", "Prefix / web:http"))["upstream"] is not None
    web, endpoints = service("web", {"name": "http", "port": 80, "targetPort": 8080, "appProtocol": "grpc"})
    endpoints["subsets"][0]["ports"] = [{"port": 8080}]
    for settings, protocol in ({}, "http/1.1"), ({"backend_protocol": "GRPC"}, "h2c"):
        backend = explain(minke, "/", nginx("a", "Prefix / web", **settings), web, endpoints)["backend"]
        assert (backend["address_count"], backend["protocol"]) == (1, protocol)
    web["spec"].update(type="ExternalName", externalName="far.test")
    assert explain(minke, "/", nginx("a", "Prefix / web"), web)["backend"]["port"] == 8080


@pytest.mark.parametrize("old, new, status", [
    ([config_map(global_auth_url="https://auth.test")], [config_map()], 1),
    ([config_map(log_format_upstream="a")], [config_map(log_format_upstream="b")], 0),
    ([nginx("c", "Prefix / c", host="lone.test", canary="true", canary_weight="1")],
     [nginx("c", "Prefix / c", host="lone.test", canary="true", canary_weight="9")], 1),
    ([nginx("c", "Prefix / c", canary="true", canary_weight="10")],
     [nginx("c", "Prefix / c", canary="true", canary_weight="20", canary_weight_total="200")], 0),
    ([nginx("c", "Prefix /c c")], [nginx("c", "Prefix /c c", backend_protocol="HTTPS")], 1),
])
def test_what_diff_compares_beside_the_routes(minke, old, new, status):
    site = nginx("a", "Prefix / a")
    minke("diff", minke.write("old.yaml", site, *old), minke.write("new.yaml", site, *new), *PROFILE, status=status)
