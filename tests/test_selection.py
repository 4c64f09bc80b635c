"""Which objects a table takes, and which addresses its backends get."""

import pytest

from support import ingress, shared


def of_class(name, class_name):
    return ingress(name, f"Prefix /{name.split('/')[-1]} web", ingressClassName=class_name)


def service(name="web", uid=None, **spec):
    metadata = {"name": name, **({"uid": uid} if uid else {})}
    return {"apiVersion": "v1", "kind": "Service", "metadata": metadata,
            "spec": {"ports": [{"name": "http", "port": 80, "targetPort": 8080}], **spec}}


def endpoint_slice(name, *conditions):
    return {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4",
            "metadata": {"name": name, "labels": {"kubernetes.io/service-name": "web"}},
            "ports": [{"name": "http", "port": 8080}],
            "endpoints": [{"addresses": [f"192.0.2.{i + 1}"], "conditions": c} for i, c in enumerate(conditions)]}


ENDPOINTS = {"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": "web"},
             "subsets": [{"addresses": [{"ip": "192.0.2.9"}], "notReadyAddresses": [{"ip": "192.0.2.8"}],
                          "ports": [{"name": "http", "port": 8080}]}]}
READY, UNREADY = {"ready": True}, {"ready": False, "serving": False}
DRAINING = {"ready": False, "serving": True, "terminating": True}


def selected(minke, objects, *flags):
    answer = minke.json("explain", "example.com", minke.write("in.yaml", *objects), *flags)
    return [candidate["object"].split("/")[-1] for candidate in answer["candidates"]]


def test_flags_select_by_class_namespace_and_label(minke):
    objects = [ingress("x/a", "Prefix /a web", labels={"tier": "edge"}), of_class("w/b", "minke"),
               of_class("w/c", "nginx"), of_class("z/d", "alb")]
    assert selected(minke, objects) == ["a", "b"]
    assert selected(minke, objects, "--class", "nginx", "--class", "alb", "--profile", "minke") == ["c", "d"]
    assert selected(minke, objects, "--all-classes", "-n", "w", "-n", "x") == ["a", "b", "c"]
    assert selected(minke, objects, "-l", "tier notin (edge)") == ["b"]
    assert "alb (1 object), nginx (1 object)" in minke("compile", "in.yaml", "-o", "out").stderr


def test_the_class_is_the_annotation_else_the_field_else_the_default_class(minke):
    default = {"apiVersion": "networking.k8s.io/v1", "kind": "IngressClass", "spec": {"controller": "example.com/x"},
               "metadata": {"name": "edge", "annotations": {"ingressclass.kubernetes.io/is-default-class": "true"}}}
    objects = [default, ingress("a", "Prefix /a web"), of_class("b", "minke"),
               ingress("c", "Prefix /c web", annotations={"kubernetes.io/ingress.class": "old"})]
    assert [selected(minke, objects, "--class", name) for name in ("edge", "minke", "old")] == [["a"], ["b"], ["c"]]


def test_without_our_class_explain_answers_and_compile_stops(minke):
    assert set(selected(minke, [of_class("a", "nginx")])) == {"a"}
    assert "nginx" in minke("compile", "in.yaml", "-o", "out", status=2).stderr


def test_selection_never_hides_a_service(minke):
    minke.write("in.yaml", ingress("a", "Prefix / web:http", labels={"on": "yes"}), service())
    assert minke.json("explain", "example.com", "in.yaml", "-l", "on")["backend"]["port"] == 80


def test_objects_without_a_namespace_go_to_the_default_one(minke):
    minke.write("in.yaml", ingress("a", "Prefix / web"))
    answer = minke.json("explain", "example.com", "in.yaml", "--default-namespace", "shop")
    assert (answer["route"]["object"], answer["backend"]["namespace"]) == ("Ingress/shop/a", "shop")


@pytest.mark.parametrize("port, objects, flags, source, count", [
    ("80", [service(), endpoint_slice("s", READY)], ["--backend", "web=127.0.0.1:1,[::1]:2"], "flag", 2),
    ("80", [service()], ["--backend", "default/web:http=127.0.0.1:1", "--backend", "web=a:1,b:1"], "flag", 1),
    ("http", [], ["--backend", "web=127.0.0.1:1"], "flag", 1),
    ("80", [], ["--backend", "other/web=127.0.0.1:1", "--backend", "web:81=127.0.0.1:1"], "dns", 1),
    ("http", [service(), endpoint_slice("s", READY, UNREADY, DRAINING, {}), ENDPOINTS], [], "endpoints", 2),
    ("80", [service(), endpoint_slice("s", READY), endpoint_slice("t", READY)], [], "endpoints", 1),
    ("80", [service(), endpoint_slice("s", UNREADY, DRAINING)], [], "endpoints", 1),
    ("80", [service(clusterIP="192.0.2.50"), endpoint_slice("s"), ENDPOINTS], [], "endpoints", 0),
    ("80", [service(), ENDPOINTS], [], "endpoints", 1),
    ("80", [service(clusterIP="192.0.2.50"), ENDPOINTS], ["--endpoints", "service"], "cluster-ip", 1),
    ("81", [service(type="ExternalName", externalName="example.net", ports=[])], [], "external-name", 1),
    ("80", [service(clusterIP="None")], [], "dns", 1),
    ("80", [], [], "dns", 1),
    ("80", [service("other")], [], "dns", 1),
    ("80", [service("other", uid="1")], [], "none", 0),
    ("81", [service(uid="1")], [], "none", 0),
    ("http", [], [], "none", 0),
])
def test_where_a_backends_addresses_come_from(minke, port, objects, flags, source, count):
    minke.write("in.yaml", ingress("a", f"Prefix / web:{port}"), *objects)
    answer = minke.json("explain", "example.com", "in.yaml", *flags)
    assert (answer["backend"]["address_source"], answer["backend"]["address_count"]) == (source, count)
    assert answer["status"] == (None if count else 503)


@pytest.mark.parametrize("dump", ["cluster.yaml", "cluster.json"])
def test_a_real_dump_routes_as_its_scenario_says(minke, dump):
    done = minke("compile", shared(f"cases/dumps/{dump}"), "-o", "out", "--endpoints", "pods")
    assert "stale" in done.stderr

    def fate(url):
        answer = minke.json("explain", url, "out")
        backend = answer["backend"]
        return answer["status"] or "{namespace}/{name}:{port} {protocol} {address_count}".format(**backend)

    assert fate("shop.example.com/") == "shop/web:80 http/1.1 4"
    assert fate("shop.example.com/api/v2/x") == "shop/api:8000 http/1.1 2"
    assert fate("shop.example.com/blog") == "blog/web:80 http/1.1 1"
    assert fate("grpc.example.com/x") == "shop/api:9000 h2c 2"
    assert [fate(url) for url in ("blog.example.com/media", "a.preview.example.com", "x/old", "x/metrics")] == [
        503, 503, 503, 502]
