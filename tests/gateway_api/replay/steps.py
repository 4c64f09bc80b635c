"""What the suite's tests do besides their lines."""

import copy

from gateway_api.replay.certificates import BACKENDS, INFRA, WEB
from gateway_api.replay.exchanges import Exchange, retry
from gateway_api.replay.suite import UNUSABLE_ADDRESS

SAME_NAMESPACE = f"Gateway/{INFRA}/same-namespace"


def true(key, *kinds, **where):
    return [{"object": key, "type": kind, "status": "True", **where} for kind in kinds]


def change(suite, key, edit):
    """`edit` gets the object's spec."""
    before, item = suite.stored(key)["metadata"]["generation"], copy.deepcopy(suite.objects[key])
    edit(item["spec"])
    suite.apply(item)
    assert suite.stored(key)["metadata"]["generation"] == before + 1


def follows_generation(suite, key, edit, lines):
    suite.until_all(lines)
    change(suite, key, edit)
    suite.until_all(lines)


def http_listener(name, hostname):
    return {"name": name, "hostname": hostname, "port": 80, "protocol": "HTTP",
            "allowedRoutes": {"namespaces": {"from": "All"}}}


def addresses_of(suite, key):
    return [address["value"] for address in suite.stored(key)["status"].get("addresses", [])]


def gateway_class_bump(suite, _):
    key = "GatewayClass//gatewayclass-observed-generation-bump"
    follows_generation(suite, key, lambda spec: spec.update(description="new"), true(key, "Accepted"))


def route_bump(suite, _):
    key = f"HTTPRoute/{INFRA}/observed-generation-bump"
    follows_generation(suite, key, lambda spec: spec["rules"][0]["backendRefs"][0].update(name="infra-backend-v2"),
                       true(key, "Accepted", "ResolvedRefs", parent=SAME_NAMESPACE))


def policy_bump(suite, _):
    key = f"BackendTLSPolicy/{INFRA}/observed-generation-bump"
    follows_generation(suite, key, lambda spec: spec["validation"].update(hostname="other.example.com"),
                       true(key, "Accepted", parent=SAME_NAMESPACE))


def gateway_bump(suite, _):
    key = f"Gateway/{INFRA}/gateway-observed-generation-bump"
    follows_generation(suite, key, lambda spec: spec["listeners"].append(http_listener("alternate", "foo.com")),
                       true(key, "Accepted", "Programmed"))


def modify_listeners(suite, _):
    for name, edit, listeners in [
            ("add", lambda spec: spec["listeners"].append(http_listener("http", "data.test.com")), ["https", "http"]),
            ("remove", lambda spec: spec["listeners"].pop(0), ["http"])]:
        key = f"Gateway/{INFRA}/gateway-{name}-listener"
        change(suite, key, edit)
        suite.until_all([line for one in listeners for line in (
            *true(key, "Accepted", "ResolvedRefs", listener=one),
            {"object": key, "listener": one, "attachedRoutes": 1, "supportedKinds": ["HTTPRoute"]})])
        assert [one["name"] for one in suite.stored(key)["status"]["listeners"]] == listeners


def delete_grant(suite, requests):
    suite.delete(f"ReferenceGrant/{WEB}/reference-grant")
    Exchange(suite, requests[0] | {"expect": {"status": 500}}).run()


def change_authority(suite, _):
    key, name = f"BackendTLSPolicy/{INFRA}/reconcile-test", "reconcile-test-ca"
    good = true(key, "Accepted", "ResolvedRefs", parent=SAME_NAMESPACE)
    bad = [line | {"status": "False", "reason": reason}
           for line, reason in zip(good, ["NoValidCACertificate", "InvalidCACertificateRef"])]
    change(suite, key, lambda spec: spec["validation"]["caCertificateRefs"][0].update(name=name))
    suite.until_all(bad)
    full = suite.certificates.config_map(f"{INFRA}/{name}", BACKENDS)
    request = {"scheme": "http", "port": 80, "host": "abc.example.com", "method": "GET",
               "path": "/backendtlspolicy-reconcile-test"}
    empty = full | {"data": {"ca.crt": ""}}
    for config_map, lines, status in [(full, good, 200), (empty, bad, 500), (full, good, 200)]:
        suite.apply(config_map)
        suite.until_all(lines)
        Exchange(suite, {"gateway": f"{INFRA}/same-namespace", "request": request, "expect": {"status": status}}).run()


def static_addresses(suite, _):
    key = f"Gateway/{INFRA}/gateway-static-addresses"
    change(suite, key, lambda spec: spec["addresses"].pop(0))
    suite.until_all([*true(key, "Accepted"),
                     {"object": key, "type": "Programmed", "status": "False", "reason": "AddressNotUsable"}])
    change(suite, key, lambda spec: spec["addresses"].remove({"value": UNUSABLE_ADDRESS}))
    suite.until_all(true(key, "Accepted", "Programmed") + true(key, "Accepted", "ResolvedRefs", listener="http"))
    assert addresses_of(suite, key) == [suite.objects[key]["spec"]["addresses"][0]["value"]]


def optional_address(suite, _):
    def has_address():
        assert addresses_of(suite, f"Gateway/{name}") == [suite.address_of(name)]
    name = f"{INFRA}/gateway-without-address-value"
    retry(has_address)


def fill_slices(suite):
    ports = [{"name": "first-port", "port": suite.pods[f"{INFRA}/infra-backend-v1"].ports[3000]}]
    for name in ("manual-endpointslices", "headless-manual-endpointslices"):
        item = suite.objects[f"EndpointSlice/{INFRA}/{name}-ip4"]
        suite.apply(item | {"ports": ports, "endpoints": [{"addresses": ["127.0.0.1"]}]})


BEFORE_REQUESTS = {"HTTPRouteServiceTypes": fill_slices}
AFTER_LINES = {
    "GatewayClassObservedGenerationBump": gateway_class_bump,
    "HTTPRouteObservedGenerationBump": route_bump,
    "BackendTLSPolicyObservedGenerationBump": policy_bump,
    "GatewayObservedGenerationBump": gateway_bump,
    "GatewayModifyListeners": modify_listeners,
    "HTTPRouteReferenceGrant": delete_grant,
    "BackendTLSPolicy": change_authority,
    "GatewayStaticAddresses": static_addresses,
    "GatewayOptionalAddressValue": optional_address,
}
WITHOUT_LINES = {f"{kind}ObservedGenerationBump": f"{kind.lower()}-observed-generation-bump.yaml"
                 for kind in ("GatewayClass", "HTTPRoute", "BackendTLSPolicy")}
