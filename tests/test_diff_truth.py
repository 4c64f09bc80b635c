"""diff passes only if nothing that a client or a backend could notice has changed."""

import copy
import json
import random

import pytest
import yaml

import support
from gateway_api.objects import gateway, match, route, rule, with_filter
from lint_support import ingress_class, thing
from route_samples import valid
from support import ingress

NGINX = "nginx.ingress.kubernetes.io/"


def diff(minke, old, new, *flags, status=1):
    done = minke("diff", minke.write("old.yaml", *old), minke.write("new.yaml", *new), *flags,
                 "--format", "json", status=status)
    return valid(json.loads(done.stdout), "diff")


def causes(found):
    return {entry["cause"] for entry in found["changes"] + found["settings"]}


@pytest.mark.parametrize("pair, cause", [
    ("auth-removed", "access"), ("class-flip", "class"), ("classless", None), ("gateway-api", None),
    ("rewrite", "rewrite"), ("snippet", None), ("targetport", "service"), ("tls-removed", "certificate")])
def test_a_change_that_is_no_new_route(minke, pair, cause):
    folder = support.shared(f"cases/faults/answers/pairs/{pair}")
    found = minke.json("diff", folder / "old.yaml", folder / "new.yaml", status=1)
    assert cause in causes(found) if cause else causes(found) or found["unproven"]
    minke("diff", folder / "new.yaml", folder / "new.yaml")


def test_access_control_comes_first(minke):
    old = ingress("a", "Prefix / one", annotations={NGINX + "auth-url": "https://auth.example.com"})
    diff(minke, [old], [ingress("a", "Prefix / two")])
    text = minke("diff", "old.yaml", "new.yaml", status=1).stdout
    assert text.startswith("access control: 1 change\n") and "read as ingress-nginx reads it" in text


def test_a_move_reports_the_guard_that_the_controllers_config_map_held(minke):
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "ingress-nginx-controller"},
                "data": {"global-auth-url": "https://auth.example.com"}}
    objects = [settings, ingress("a", "Prefix / web", ingressClassName="nginx")]
    assert "access" in causes(diff(minke, objects, objects, "--new-profile", "kubernetes"))


def test_one_cause_on_many_hosts_is_told_once_and_can_be_accepted(minke):
    def sites(**annotations):
        return [ingress(f"s{n}", "Prefix / web", host=f"s{n}.example.com", ingressClassName="nginx",
                        annotations=annotations) for n in range(9)]
    old, new = sites(), sites(**{NGINX + "force-ssl-redirect": "true"})
    assert causes(diff(minke, old, new)) == {"https-redirect"}
    assert minke("diff", "old.yaml", "new.yaml", status=1).stdout.count("308") == 1
    accepted = diff(minke, old, new, "--accept", "https-redirect", status=0)
    assert len(accepted["changes"]) == 9 and all(change["accepted"] for change in accepted["changes"])
    minke.write(".minke.yaml", {"accept": ["https-redirect"]})
    minke("diff", "old.yaml", "new.yaml")
    diff(minke, old, new[1:])
    assert "https-redirect" in minke("diff", "old.yaml", "new.yaml", "--accept", "https", status=2).stderr


def test_the_same_redirect_is_no_change(minke):
    def moved(service):
        return ingress("a", f"Prefix / {service}", ingressClassName="nginx",
                       annotations={NGINX + "permanent-redirect": "https://new.example.com"})
    diff(minke, [moved("one")], [moved("two")], status=0)


def test_a_broken_base_is_unproven_and_the_rest_is_compared(minke):
    minke.write("k8s/a.yaml", ingress("a", "Prefix / one"))
    minke.write("k8s/b.yaml", "apiVersion: networking.k8s.io/v1\nkind: Ingress\nspec: [\n")
    support.git(minke.folder, "init", "-q")
    support.git(minke.folder, "add", ".")
    support.git(minke.folder, "commit", "-qm", "base")
    minke.write("k8s/a.yaml", ingress("a", "Prefix / two"))
    minke.write("k8s/b.yaml", ingress("b", "Prefix / one", host="b.example.com"))
    found = minke.json("diff", "--base", "HEAD", "k8s", status=1)
    assert causes(found) == {"backend", "new-route"}
    assert [doubt["file"] for doubt in found["unproven"]] == ["k8s/b.yaml"]


def test_an_invalid_object_matters_only_if_it_differs(minke):
    good = ingress("a", "Prefix / web")
    diff(minke, [good, ingress("b", "Prefix x one", host="b.test")],
         [good, ingress("b", "Prefix x one", host="b.test")], status=0)
    found = diff(minke, [good, ingress("b", "Prefix x one", host="b.test")],
                 [good, ingress("b", "Prefix x two", host="b.test")])
    assert [doubt["object"] for doubt in found["unproven"]] == ["Ingress/default/b"]


def on_class(name, *paths, object_name="a", **more):
    return ingress(object_name, *(paths or ["Prefix / web"]), ingressClassName=name, **more)


def with_parameters():
    made = ingress_class("edge", "vendor.test/controller")
    made["spec"]["parameters"] = {"apiGroup": "vendor.test", "kind": "Options", "name": "edge"}
    return made


@pytest.mark.parametrize("cause, make", [
    ("access", lambda x: [on_class("nginx", annotations={NGINX + "auth-secret": "users"}),
                          thing("v1", "Secret", "users", stringData={"auth": f"hush-{x}"})]),
    ("certificate", lambda x: [on_class("nginx", tls=[{"hosts": ["example.com"], "secretName": "tls"}]),
                               thing("cert-manager.io/v1", "Certificate", "c",
                                     spec={"secretName": "tls", "dnsNames": [f"{x}.example.com"]})]),
    ("setting", lambda x: [on_class("nginx"), thing("v1", "ConfigMap", "tcp-services", data={"5432": f"db/{x}:5432"})]),
    ("setting", lambda x: [on_class("edge"), with_parameters(),
                           thing("vendor.test/v1", "Options", "edge", spec={"network": x})]),
    ("backend", lambda x: [on_class("kong", annotations={"konghq.com/methods": "GET"}),
                           on_class("kong", f"Prefix / {x}", object_name="b")]),
    ("service", lambda x: [on_class("alb"), thing("v1", "Service", "web", spec={
        "type": "NodePort" if x == "a" else "ClusterIP", "ports": [{"port": 80}]})]),
])
def test_a_change_behind_the_routes(minke, cause, make):
    found = diff(minke, make("a"), make("b"))
    assert causes(found) == {cause} and "hush" not in json.dumps(found)
    diff(minke, make("a"), make("a"), status=0)


@pytest.mark.parametrize("name, others, annotations, moves", [
    ("alb", [], {}, True), ("gce", [], {}, True), ("gce-internal", [], {}, True),
    ("edge", [ingress_class("edge", "ingress.k8s.aws/alb")], {}, True),
    (None, [], {"kubernetes.io/ingress.allow-http": "true"}, True),
    ("alb", [], {"alb.ingress.kubernetes.io/group.name": "shop"}, False), ("haproxy", [], {}, False)])
def test_a_renamed_ingress_may_get_another_load_balancer(minke, name, others, annotations, moves):
    def named(object_name):
        spec = {"ingressClassName": name} if name else {}
        return [*others, ingress(object_name, "Prefix / web", annotations=annotations, **spec)]
    found = diff(minke, named("a"), named("b"), status=int(moves))
    assert [(one["setting"], one["cause"]) for one in found["settings"]] == [("load balancer", "class")] * moves
    diff(minke, named("a"), named("a"), status=0)


def nginx_twins(service="two", **annotations):
    notes = {NGINX + key.replace("_", "-"): value for key, value in annotations.items()}
    return [on_class("nginx", "Prefix /a one", object_name="z"),
            on_class("nginx", f"Prefix /a {service}", annotations=notes)]


def gateway_twins(service="two", filters=None):
    return [gateway(name="shop/edge"), *(
        route(f"shop/{name}", rule(match("/a", headers=headers), to, filters=own), parents=[{"name": "edge"}])
        for name, headers, to, own in [("a", {"p": "1", "q": "2"}, "one", None),
                                       ("b", {"q": "2", "p": "1"}, service, filters)])]


def own_twins(service, namespace):
    return [ingress("shop/a", "Prefix /a one"), ingress(f"{namespace}/b", f"Prefix /a {service}")]


def with_canaries(service):
    rules = {NGINX + "canary": "true", NGINX + "canary-weight": "10"}
    return [on_class("nginx"), on_class("nginx", "Prefix / next", object_name="z", annotations=rules),
            on_class("nginx", f"Prefix / {service}", object_name="b", annotations=rules)]


def dated(objects, winner):
    objects = copy.deepcopy(objects)
    for one in objects:
        one["metadata"]["creationTimestamp"] = f"2024-01-0{1 if one['metadata']['name'] == winner else 2}T00:00:00Z"
    return objects


@pytest.mark.parametrize("winner, old, new", [
    ("z", nginx_twins(), nginx_twins("three")), ("z", nginx_twins(), nginx_twins()[:1]),
    ("z", nginx_twins(), nginx_twins(force_ssl_redirect="true")), ("z", with_canaries("two"), with_canaries("three")),
    ("a", gateway_twins(), gateway_twins("three")),
    ("a", gateway_twins(), gateway_twins(filters=[with_filter("URLRewrite", hostname="inside.test")])),
    ("a", own_twins("two", "other"), own_twins("three", "other"))])
def test_the_loser_of_two_undated_routes_may_win_in_a_cluster(minke, winner, old, new):
    found = diff(minke, old, new)
    assert not found["changes"] and len(found["settings"] + found["unproven"]) == 1
    diff(minke, old, old, status=0)
    diff(minke, dated(old, winner), dated(new, winner), status=0)


@pytest.mark.parametrize("old, new", [(own_twins("two", "shop"), own_twins("three", "shop")),
                                      (nginx_twins("one"), nginx_twins("one")[:1])])
def test_a_loser_that_no_age_would_show_is_no_change(minke, old, new):
    diff(minke, old, new, status=0)


def test_removing_a_guard_of_an_unknown_vendor_is_a_change_to_access(minke):
    old = on_class("edge", annotations={"vendor.test/ip-allowlist": "10.0.0.0/8"})
    assert causes(diff(minke, [old], [on_class("edge")], "--accept", "annotation")) == {"access"}


def test_explain_tells_the_side_of_a_canary_that_a_request_takes(minke):
    rules = {NGINX + "canary": "true", NGINX + "canary-by-header": "X-New", NGINX + "canary-weight": "10"}
    file = minke.write("in.yaml", on_class("nginx"),
                       on_class("nginx", "Prefix / next", object_name="b", annotations=rules))
    assert [minke("explain", "example.com", file, "-H", f"X-New: {value}").stdout.splitlines()[0].partition("->  ")[2]
            for value in ("always", "never", "maybe")] == [
        "default/next:80 (the canary default/b)", "default/web:80 (not the canary default/b)",
        "90% to default/web:80, 10% to default/next:80 (by the weight of the canary default/b)"]


OBJECTS = """
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: shop
  annotations: {nginx.ingress.kubernetes.io/proxy-body-size: 8m, cert-manager.io/issuer: acme}
spec:
  ingressClassName: CLASS
  tls: [{hosts: [shop.example.com], secretName: shop-tls}]
  defaultBackend: {service: {name: web, port: {number: 80}}}
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {name: http}}}}
      - {path: /one, pathType: Exact, backend: {service: {name: outside, port: {number: 80}}}}
      - {path: /any, pathType: ImplementationSpecific, backend: {service: {name: api, port: {number: 80}}}}
---
apiVersion: v1
kind: Service
metadata: {name: api, namespace: shop}
spec:
  selector: {app: api}
  sessionAffinity: None
  ports: [{name: http, port: 80, targetPort: 8080, protocol: TCP, appProtocol: http}]
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec: {selector: {app: web}, ports: [{port: 80, targetPort: web}]}
---
apiVersion: v1
kind: Service
metadata: {name: outside, namespace: shop}
spec: {type: ExternalName, externalName: outside.example.com}
"""

OTHER_KINDS = """
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongService
metadata: {name: orders, namespace: shop}
spec: {serviceName: api, path: /v2, retries: 2, connectTimeout: 10, writeTimeout: 20, readTimeout: 30}
---
apiVersion: k8s.cdiscount.com/v1alpha1
kind: KongRoute
metadata: {name: orders, namespace: shop}
spec: {kongServiceName: orders, hosts: [api.example.com], paths: [/orders], methods: [GET], protocols: [http],
       stripPath: true, preserveHost: false}
---
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata: {name: cart, namespace: shop}
spec:
  host: cart.example.com
  tlsMode: Termination
  secret: cart-tls
  pathMap: {cart.example.com: [{url: /cart/*, service: {name: api, port: 80}}]}
---
apiVersion: minke.org/v1alpha1
kind: IngressPoint
metadata: {name: db, namespace: shop}
spec: {type: network, host: db.example.com, tlsMode: Termination, secret: db-tls, service: {name: api, port: 80}}
"""

# A routing object's name decides only its place among rivals, and these have none.
CANNOT_MATTER = {(kind, "metadata", "name") for kind in ("Ingress", "KongRoute", "IngressPoint")}
NGINX_READS_ALIKE = {"Prefix", "ImplementationSpecific"}

ALTERNATIVES = [["Prefix", "Exact", "ImplementationSpecific"], ["TCP", "UDP"], ["None", "ClientIP"], ["GET", "PUT"],
                ["Termination", "Passthrough"], ["ExternalName", "ClusterIP"], ["http", "https"]]


def leaves(node, path=()):
    if not isinstance(node, (dict, list)):
        yield path, node
        return
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield from leaves(value, (*path, key))


def another(value, rng):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + rng.randint(1, 5)
    for words in ALTERNATIVES:
        if value in words:
            return rng.choice([word for word in words if word != value])
    place = rng.choice([1, len(value.rstrip("/*"))])
    return value[:place] + rng.choice("abc123") + value[place:]


@pytest.mark.parametrize("class_name", ["minke", "nginx", "haproxy"])
def test_a_change_to_any_one_field_is_reported(minke, class_name):
    rng = random.Random(class_name)
    text = OBJECTS.replace("CLASS", class_name) + ("---" + OTHER_KINDS if class_name == "minke" else "")
    objects = list(yaml.safe_load_all(text))
    minke.write("old.yaml", *objects)
    assert not minke.json("diff", "old.yaml", "old.yaml", status=0)["unread"]
    missed = set()
    for (number, *path), value in leaves(objects):
        if path in (["apiVersion"], ["kind"]):
            continue
        changed = copy.deepcopy(objects)
        holder = changed[number]
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = another(value, rng)
        if class_name == "nginx" and {value, holder[path[-1]]} == NGINX_READS_ALIKE:
            holder[path[-1]] = "Exact"
        if minke("diff", "old.yaml", minke.write("new.yaml", *changed), status=None).returncode != 1:
            missed.add((objects[number]["kind"], *path))
    assert not missed - CANNOT_MATTER
