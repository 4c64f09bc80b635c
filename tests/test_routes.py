"""minke routes."""

import re
import subprocess
from xml.etree import ElementTree

import pytest

from route_samples import AWKWARD, OTHER_KINDS, SHOP, UNDER_NGINX, valid
from support import ROOT, ingress, program


def test_the_table_reads_as_the_manual_shows_it(minke):
    shown = minke("routes", minke.write("k8s/a.yaml", *SHOP)).stdout
    assert f"```\n{shown}```" in (ROOT / "docs/route-tests.md").read_text()


def test_each_example_reaches_its_route(minke):
    listing = valid(minke.json("routes", minke.write("a.yaml", *SHOP)), "routes")
    routes = [route for listed in listing["sets"] for route in listed["routes"]]
    assert [(route["path"], route["lost_to"]) for route in routes if route["dead"]] == [("/api/billing", [2])]
    for route in routes:
        if not route["dead"]:
            winner = minke.json("explain", route["example"]["url"], "a.yaml")["route"]
            assert (winner["object"], winner["field"]) == (route["object"], route["field"])


def test_the_profile_decides_what_is_dead(minke):
    assert "DEAD" not in minke("routes", minke.write("a.yaml", *SHOP), "--profile", "kubernetes").stdout


def test_a_host_narrows_it_to_the_sets_that_are_tried(minke):
    listing = minke.json("routes", minke.write("a.yaml", *SHOP), "--host", "A.example.com:443")
    assert [listed["host"] for listed in listing["sets"]] == ["*.example.com", None]
    assert "is not a host" in minke("routes", "a.yaml", "--host", "http://a/", status=2).stderr


def test_streams_and_policies_are_shown_and_an_artifact_gives_the_same(minke):
    shown = minke("routes", minke.write("a.yaml", OTHER_KINDS)).stdout
    assert re.search(r"TCP port 5432 +-> +default/web:80 +IngressPoint/default/db", shown)
    assert re.search(r"/k +POST .* https only; strips the path; under /inner", shown)
    minke("compile", "a.yaml", "-o", "a.minke", "--target", "portable")
    assert valid(minke.json("routes", "a.minke"), "routes") == minke.json("routes", "a.yaml")


def test_an_exploding_regex_is_unproven_and_not_dead(minke):
    listing = minke.json("routes", minke.write("a.yaml", ingress("a", "Regex /.*a.{30} a", "Regex /.*a.{31} b")))
    assert [(route["reach"], route["dead"]) for route in listing["sets"][0]["routes"]][1] == ("unproven", False)


def test_under_nginx_it_shows_locations_and_what_they_do(minke):
    flags = minke.write("a.yaml", *UNDER_NGINX), "--profile", "ingress-nginx"
    valid(minke.json("routes", *flags), "routes")
    shown = minke("routes", *flags).stdout
    for text in ["location = /b", "redirect /a", "canary default/new:80 takes 5% of requests", "rewrites to /$2",
                 "(an alias of example.com)", "~^r[0-9]", "unknown: /q(?!x) may match", "built in"]:
        assert text in shown
    assert "DEAD" not in shown


def test_a_refused_configuration_fails(minke):
    minke.write("a.yaml", ingress("a", "Prefix /a a", "Prefix /a/ b"))
    assert "nginx refuses" in minke("routes", "a.yaml", "--profile", "ingress-nginx", status=1).stderr


def drawn_texts(dot):
    drawn = subprocess.run([program("dot"), "-Tsvg"], input=dot, capture_output=True, text=True, check=True)
    assert not drawn.stderr
    return [text.text for text in ElementTree.fromstring(drawn.stdout).iter("{http://www.w3.org/2000/svg}text")]


def test_graphviz_draws_it_with_one_node_for_a_backend(minke):
    texts = drawn_texts(minke("routes", minke.write("a.yaml", *SHOP, OTHER_KINDS), "--format", "dot").stdout)
    assert {"shop.example.com", "any host", "Prefix /api/billing", "DEAD", "TCP port 5432"} <= set(texts)
    assert texts.count("default/web:80") == 1


@pytest.fixture
def awkward(minke):
    """The file, and its path as minke routes shows it."""
    name = minke.write("a.yaml", ingress("a", f"Regex {AWKWARD} a", f"Prefix /{'é' * 20000} a"))
    shown = minke("routes", name).stdout
    assert "\x1b" not in shown and len(shown.splitlines()) == 5
    return name, re.search(r"Regex +/a.*#x", shown)[0]


def test_a_path_stays_text_in_dot(minke, awkward):
    name, label = awkward
    texts = drawn_texts(minke("routes", name, "--format", "dot").stdout)
    assert label in [text.replace("\xa0", " ") for text in texts]


def test_a_path_stays_text_in_mermaid(minke, awkward):
    name, label = awkward
    lines = minke("routes", name, "--format", "mermaid").stdout.splitlines()
    node = r'  n\d+[(\[]+"((?:[\w /,.-]|:\d+(?=")|#\d+;|<br/>)*)"[)\]]+(:::dead)?'
    nodes = [re.fullmatch(node, line) for line in lines[2:6]]
    assert all(nodes) and all(re.fullmatch(r"  n\d+ -\.?->(\|\d+\|)? n\d+", line) for line in lines[6:])
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), nodes[1][1].split("<br/>")[0]) == label


def test_an_empty_input(minke):
    minke("routes", minke.write("a.yaml", ""), status=2)
    assert valid(minke.json("routes", "a.yaml", "--allow-empty"), "routes")["sets"] == []
