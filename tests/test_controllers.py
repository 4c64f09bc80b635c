"""Each class is read as its own controller reads it, and every answer says which one that is."""

import pytest

from route_samples import valid
from support import ingress

URL = "http://example.com/api/orders"


def rivals(class_name, **annotations):
    """minke gives the request to "first", and the others to "longest"."""
    return [ingress(name, path, ingressClassName=class_name, annotations=annotations)
            for name, path in (("a", "Prefix / first"), ("b", "Prefix /api longest"))]


def ingress_class(name, controller):
    return {"apiVersion": "networking.k8s.io/v1", "kind": "IngressClass", "metadata": {"name": name},
            "spec": {"controller": controller}}


@pytest.mark.parametrize("objects, flags, profile, basis", [
    (rivals("nginx"), [], "ingress-nginx", "its name"),
    (rivals("nginx"), ["--class", "nginx"], "ingress-nginx", "its name"),
    (rivals("nginx"), ["--profile", "minke"], "minke", "--profile"),
    (rivals("edge") + [ingress_class("edge", "k8s.io/ingress-nginx")], [], "ingress-nginx", "its IngressClass"),
    (rivals("nginx") + [ingress_class("nginx", "nginx.org/ingress-controller")], [], "kubernetes", "its IngressClass"),
    (rivals("edge", **{"nginx.ingress.kubernetes.io/proxy-body-size": "8m"}), [], "ingress-nginx",
     "its objects' annotations"),
    (rivals("edge"), ["--controller", "edge=ingress-nginx"], "ingress-nginx", "the setting controllers"),
    (rivals("edge"), [], "kubernetes", None),
    (rivals("edge"), ["--class", "edge"], "minke", None),
    (rivals("minke"), [], "minke", None)])
def test_the_controller_of_a_class(minke, objects, flags, profile, basis):
    answer = valid(minke.json("explain", URL, minke.write("in.yaml", *objects), *flags, status=0), "explain")
    assert (answer["profile"], answer["table"]["basis"]) == (profile, basis)
    assert answer["backend"]["name"] == ("first" if profile == "minke" else "longest")


def test_settings_name_a_controller(minke):
    minke.write("in.yaml", *rivals("edge"))
    assert "follows the Kubernetes spec" in minke("explain", URL, "in.yaml").stdout
    minke.write(".minke.yaml", {"controllers": {"edge": "ingress-nginx"}})
    assert "read as ingress-nginx reads it" in minke("explain", URL, "in.yaml").stdout
    minke.write(".minke.yaml", {"controllers": {"edge": "ngnix"}})
    assert ".minke.yaml:2" in minke("explain", URL, "in.yaml", status=2).stderr


def test_answers_cover_every_class(minke):
    minke.write("in.yaml", ingress("a", "Prefix / any", host=None, ingressClassName="minke"),
                ingress("b", "Prefix / inner", ingressClassName="nginx"),
                ingress("c", "Prefix / outer", ingressClassName="traefik"),
                ingress("d", "Prefix x broken", host="d.test", ingressClassName="haproxy"))
    answer = valid(minke.json("explain", URL, "in.yaml", status=0), "explain")
    assert [one["backend"]["name"] for one in [answer, *answer["others"]]] == ["inner", "outer"]
    assert minke.json("explain", "http://other.test/", "in.yaml", status=0)["backend"]["name"] == "any"
    assert "must start with /" in minke("explain", "http://d.test/", "in.yaml", status=1).stderr
    listing = valid(minke.json("routes", "in.yaml", status=1), "routes")
    assert {one["table"] for one in listing["sets"]} == {"class minke", "class nginx", "class traefik"}
