"""Which route wins: each sentence of docs/routing.md on paths, the order and the sets."""

import pytest

from route_samples import valid
from support import ingress


def priority(value, domain="org"):
    return {f"minke.{domain}/priority": value}


@pytest.fixture
def winner(minke):
    """The Service that a URL goes to, or the gateway's own status."""
    def ask(url, *objects, profile="minke"):
        url = "example.com" + url if url.startswith("/") else url
        outcome = minke.json("explain", url, minke.write("in.yaml", *objects), "--profile", profile)
        valid(outcome, "explain")
        return outcome["status"] or outcome["backend"]["name"]
    return ask


@pytest.mark.parametrize("path, takes, leaves", [
    ("Exact /a", ["/a", "/%61", "//a", "/b/../a", "/a?x=1"], ["/a/", "/A", "/ab"]),
    ("Prefix /a", ["/a", "/a/", "/a/b"], ["/ab", "/", "/a%2Fb"]),
    ("Prefix /a/", ["/a", "/a/", "/a/b"], ["/ab"]),
    ("Prefix /caf%C3%A9", ["/café/x", "/caf%c3%a9"], ["/cafe"]),
    ("Regex /a[0-9]+", ["/a1", "/a12/x", "/a1x"], ["/a", "/x/a1"]),
    ("Regex /a|/b", ["/a", "/bc"], ["/x/b"]),
    ("Regex /a.b$", ["/a%0Ab", "/a%FFb"], ["/aéb", "/axb/"]),
    (r"Regex /(?i)v\d(?:/|$)", ["/V1", "/v2/x"], ["/v1x"]),
    ("Regex ", ["/", "/anything"], []),
])
def test_what_a_path_matches(winner, path, takes, leaves):
    rule = ingress("a", f"{path} hit")
    assert [winner(url, rule) for url in takes + leaves] == ["hit"] * len(takes) + [502] * len(leaves)


def test_path_match_makes_regex_paths_plain_prefixes(winner):
    rule = ingress("a", "Regex /a.b( hit", annotations={"minke.org/path-match": "prefix"})
    assert (winner("/a.b(c", rule), winner("/axb(", rule)) == ("hit", 502)


@pytest.mark.parametrize("host", ["EXAMPLE.com", "example.com:8080", "example.com."])
def test_case_port_and_trailing_dot_of_a_host_do_not_count(winner, host):
    assert winner(host + "/", ingress("a", "Prefix / hit")) == "hit"


@pytest.mark.parametrize("path", ["/%zz", "/%00", "/a/..%2Fb", "/a/..;/b"])
def test_a_doubtful_path_gets_400(winner, path):
    assert winner(path, ingress("a", "Prefix / hit")) == 400


def test_rules_for_one_host_merge_across_objects_and_namespaces(winner):
    rules = ingress("one/a", "Prefix /a first"), ingress("two/b", "Prefix /b second")
    assert (winner("/a", *rules), winner("/b", *rules)) == ("first", "second")


@pytest.mark.parametrize("earlier, later", [
    (priority("1"), priority("2")), (priority("2"), priority("10")), (priority("-1"), priority("0")),
    (priority("999999"), None), (priority("1", "example.com"), priority("2")),
    ({**priority("1"), **priority("1", "io")}, priority("2")),
])
def test_priorities_ascend_as_numbers_and_objects_without_one_come_last(winner, earlier, later):
    assert winner("/x", ingress("a", "Prefix /x late", annotations=later),
                  ingress("z", "Prefix / early", annotations=earlier)) == "early"


@pytest.mark.parametrize("annotations", [priority("high"), priority("1.5"), {**priority("1"), **priority("2", "io")}])
def test_a_bad_priority_is_an_error(minke, annotations):
    done = minke("compile", minke.write("in.yaml", ingress("a", "Prefix / web", annotations=annotations)),
                 "-o", "out", status=1)
    assert "priority" in done.stderr and "in.yaml:" in done.stderr


def test_equal_priorities_go_by_name_and_then_by_namespace(winner):
    assert winner("/", ingress("a/b", "Prefix / late"), ingress("z/a", "Prefix / early")) == "early"
    assert winner("/", ingress("z/a", "Prefix / late"), ingress("w/a", "Prefix / early")) == "early"


def test_paths_are_tried_in_the_order_written(winner):
    assert winner("/a/b", ingress("a", "Prefix /a first", "Exact /a/b second")) == "first"


def test_the_first_default_backend_of_the_set_comes_after_all_of_its_paths(winner):
    rules = (ingress("a", "Prefix /a a"), ingress("b", "Prefix /b b", default="early"),
             ingress("c", "Prefix /c c", default="late"))
    assert (winner("/c", *rules), winner("/other", *rules), winner("other.org/", *rules)) == ("c", "early", 502)


def test_an_ingress_without_rules_is_hostless_and_one_with_a_bare_host_is_that_hosts(winner):
    rules = ingress("a", host=None, default="anyone"), ingress("b", default="named")
    assert (winner("/", *rules), winner("other.org/", *rules)) == ("named", "anyone")


def test_sets_are_tried_from_the_exact_host_to_the_wildcard_to_the_hostless(winner):
    rules = (ingress("a", "Prefix /1 none", "Prefix /2 none", "Prefix /3 none", host=None, annotations=priority("1")),
             ingress("b", "Prefix /1 wild", "Prefix /2 wild", host="*.example.com"),
             ingress("c", "Prefix /1 exact", host="a.example.com"))
    assert [winner(f"a.example.com/{n}", *rules) for n in "1234"] == ["exact", "wild", "none", 502]


def test_a_default_backend_ends_the_search(winner):
    assert winner("/x", ingress("a", "Prefix /x none", host=None), ingress("b", default="own")) == "own"


def test_a_wildcard_stands_for_exactly_one_label(winner):
    rule = ingress("a", "Prefix / hit", host="*.example.com")
    hosts = ["a.example.com", "a.b.example.com", "example.com", ".example.com"]
    assert [winner(host, rule) for host in hosts] == ["hit", 502, 502, 502]


def test_kubernetes_sorts_by_priority_then_length_then_exact_first(winner):
    def ask(url, *rules):
        return winner(url, *rules, profile="kubernetes")
    assert ask("/a/b", ingress("a", "Prefix /a short"), ingress("z", "Prefix /a/b long")) == "long"
    assert ask("/a/b", ingress("z", "Prefix /a z", annotations=priority("1")), ingress("a", "Exact /a/b a")) == "z"
    assert ask("/a", ingress("a", "Prefix /a/ prefix", "Exact /a exact")) == "exact"
    assert ask("/", ingress("a", "Prefix / prefix", "Exact / exact")) == "exact"
    assert ask("/a", ingress("b", "Prefix /a/ late"), ingress("a", "Prefix /a early")) == "early"
    assert ask("/b", ingress("a", "Prefix /a a")) == 404


@pytest.mark.parametrize("profile, rules, reason", [
    ("minke", [ingress("api", "Prefix /a x"), ingress("invoices", "Prefix /a/b z")],
     '1 is before 2: neither has a priority, and "api" sorts before "invoices"'),
    ("minke", [ingress("a", "Prefix /a x", "Prefix /a/b z")], "1 is before 2: it is written first in default/a"),
    ("minke", [ingress("z", "Prefix /a x", "Exact /q x", annotations=priority("1")), ingress("a", "Prefix /a/b z")],
     "1 is before 3: default/z has priority 1, and default/a has none"),
    ("minke", [ingress("x/a", "Prefix /a x"), ingress("z/a", "Prefix /a z")], 'namespace "x" sorts before "z"'),
    ("kubernetes", [ingress("a", "Prefix /a x", "Prefix /a/b z")], "1 is before 2: /a/b is longer than /a"),
    ("minke", [ingress("a", "Prefix / x", host=None), ingress("b", "Prefix / z")],
     "set example.com is tried before the hostless set"),
])
def test_explain_gives_the_reason_for_the_order(minke, profile, rules, reason):
    assert reason in minke("explain", "example.com/a/b", minke.write("in.yaml", *rules), "--profile", profile).stdout


def test_explain_lists_the_winner_and_every_loser_alike_from_manifests_and_an_artifact(minke):
    minke.write("a.yaml", ingress("shop/api", "Exact /login accounts", "Prefix /api api:8000"))
    minke.write("b.yaml", ingress("billing/invoices", "Prefix /api/billing invoices"))
    url = "https://example.com/api/billing/42?q=1"
    answer = minke.json("explain", url, "a.yaml", "b.yaml", status=0)
    assert answer["route"]["object"] == "Ingress/shop/api"
    assert [answer["backend"][key] for key in ("namespace", "name", "port")] == ["shop", "api", 8000]
    assert answer["upstream"] == {"host": "example.com", "path": "/api/billing/42", "query": "q=1"}
    assert answer["status"] is None
    assert [c["verdict"] for c in answer["candidates"]] == ["no match", "wins", "too late"]
    for candidate in answer["candidates"]:
        line = (minke.folder / candidate["file"]).read_text().splitlines()[candidate["line"] - 1]
        assert line[candidate["column"] - 1:] == candidate["path"]
    minke("compile", "a.yaml", "b.yaml", "-o", "out")
    assert minke.json("explain", url, "out", status=0) == answer


def test_explain_exits_with_1_when_there_is_no_route(minke):
    answer = minke.json("explain", "other.org", minke.write("in.yaml", ingress("a", "Prefix / web")), status=1)
    assert [answer[key] for key in ("route", "backend", "upstream", "status")] == [None, None, None, 502]


@pytest.mark.parametrize("url", ["example.com/a", "example.com/healthz", "other.org/healthz", "example.com/%zz"])
def test_explain_follows_its_schema_under_ingress_nginx(minke, url):
    minke.write("in.yaml", ingress("a", "Prefix /a/ web"))
    valid(minke.json("explain", url, "in.yaml", "--profile", "ingress-nginx"), "explain")
