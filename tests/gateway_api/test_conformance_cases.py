"""The conditions and requests of Gateway API's conformance suite hold, with no cluster."""

import collections
import json
from urllib.parse import urlsplit

import jsonschema
import pytest
import yaml

from gateway_api.objects import MINKE, gateway_class
from gateway_api.replay.certificates import AUTHORITIES, SECRETS
from gateway_api.replay.suite import holds
from lint_support import key_pair, schema, secret, thing
from support import shared

PAIR = key_pair()


def lines_by_test(name):
    """Those with `unless` ask for the refusal of a feature, and minke has them all."""
    tests = collections.defaultdict(list)
    for line in map(json.loads, shared(f"cases/gateway-api/{name}.jsonl").read_text().splitlines()):
        if "unless" not in line:
            tests[line["test"]].append(line)
    return tests


def load(minke, line):
    text = "\n---\n".join(shared(f"cases/gateway-api/manifests/{name}").read_text() for name in line["manifests"])
    for mark, value in (("{GATEWAY_CLASS_NAME}", "minke"), ("{GATEWAY_CONTROLLER_NAME}", MINKE),
                        ("PLACEHOLDER_USABLE_ADDRS", "192.0.2.1"), ("PLACEHOLDER_UNUSABLE_ADDRS", "192.0.2.2")):
        text = text.replace(mark, value)
    # The suite fills these at run time.
    text = text.replace("\naddressType: IPv4\n", "\naddressType: IPv4\nendpoints: [{addresses: [192.0.2.3]}]\n")
    made = [secret(name, *PAIR) for name in SECRETS]
    made += [thing("v1", "ConfigMap", name, data={"ca.crt": PAIR[0].decode()}) for name in AUTHORITIES]
    minke.write("in.yaml", text + "\n", gateway_class(), *made)
    return text


def test_every_condition(minke):
    failed, checked = [], 0
    for lines in lines_by_test("conditions").values():
        load(minke, lines[0])
        report = minke.json("status", "in.yaml")
        jsonschema.validate(report, schema("status"))
        statuses = {entry["object"]: entry["status"] for entry in report["objects"]}
        for line in lines:
            status = statuses.get(line["object"].replace("//", "/"))
            checked += 1
            if status is None or not holds(line, status):
                failed.append((line, status))
    print(checked, "conditions checked")
    assert not failed and checked > 640


def lowered(headers):
    return {name.lower(): value for name, value in headers.items()}


class Exchange:
    """One line of the suite, with what `explain` says of it."""

    def __init__(self, minke, line, selectors):
        self.request, self.expect, self.selectors = line["request"], line["expect"], selectors
        request = self.request
        scheme = "http" if request["scheme"] == "http" else "https"
        name = request.get("sni") or "192.0.2.1"
        self.url = f"{scheme}://{name}:{request['port']}{request.get('path', '/')}"
        headers = request.get("headers", {}) | ({"Host": request["host"]} if "host" in request else {})
        flags = [word for key, value in headers.items() for word in ("-H", f"{key}: {value}")]
        self.outcome = minke.json("explain", self.url, "in.yaml", "--parent", line["gateway"],
                                  "-X", request.get("method", "GET"), *flags)

    def pods(self, backend):
        return self.selectors.get(f"{backend['namespace']}/{backend['name']}")

    def check(self):
        outcome, expect = self.outcome, self.expect
        if "failure" in expect:
            assert outcome.get("closed") or ("stream" in outcome and outcome["backend"] is None)
        if "grpc_status" in expect:
            assert outcome["status"] == {0: None, 12: 404}[expect["grpc_status"]]
        status = outcome["status"] or (101 if self.request.get("protocol") == "websocket" else 200)
        if "status" in expect:
            assert not outcome.get("closed") and not outcome.get("unknown")
            assert status in (expect["status"] if isinstance(expect["status"], list) else [expect["status"]])
        if "status_not" in expect:
            assert outcome["status"] and status not in expect["status_not"]
        if "redirect" in expect:
            self.check_redirect(expect["redirect"])
        if status in (200, 204) and "failure" not in expect:
            self.check_backends()
            self.check_response()
            if outcome["upstream"]:
                self.check_upstream(expect.get("upstream"))

    def check_redirect(self, wanted):
        location = urlsplit(self.outcome["location"])
        actual = {"scheme": location.scheme, "host": location.hostname, "port": location.port, "path": location.path}
        assert ({"port": None} | wanted).items() <= actual.items()

    def check_backends(self):
        outcome, expect = self.outcome, self.expect
        if expect.get("backend"):
            assert self.pods(outcome["backend"]) in (self.selectors[expect["backend"]], None)
        elif "backend" in expect:
            assert outcome["upstream"] is None
        if "backend_namespace" in expect:
            assert outcome["backend"]["namespace"] == expect["backend_namespace"]
        if "weights" in expect:
            total = sum(share["weight"] for share in outcome["shares"])
            assert {share["backend"]["name"]: 100 * share["weight"] / total for share in outcome["shares"]} == {
                name.split("/")[-1]: percent for name, percent in expect["weights"].items() if percent}
        if "mirrors" in expect:
            assert {f"{one['backend']['namespace']}/{one['backend']['name']}": one["percent"]
                    for one in outcome["mirrors"]} == expect["mirrors"]
        for share in outcome["shares"] if "header_names_backend" in expect else []:
            assert share["upstream"]["headers"][expect["header_names_backend"].lower()] == share["backend"]["name"]

    def check_upstream(self, wanted):
        upstream = self.outcome["upstream"]
        if wanted is None:
            wanted = {key: self.request[key] for key in ("host", "path", "headers") if key in self.request}
        tls = self.outcome["backend"].get("tls", {})
        actual = {"host": upstream["host"], "sni": tls.get("sni"),
                  "path": upstream["path"] + ("?" + upstream["query"] if "query" in upstream else ""),
                  "client_certificate": (tls.get("client_certificate") or "").removeprefix("Secret/")}
        assert {key: value for key, value in wanted.items() if key in actual}.items() <= actual.items()
        assert lowered(wanted.get("headers", {})).items() <= upstream.get("headers", {}).items()
        assert not {name.lower() for name in wanted.get("absent", [])} & set(upstream.get("headers", {}))

    def check_response(self):
        """explain does not tell `set` from `add`, so the backend's own value may stand before the route's."""
        own = lowered(self.request.get("backend_sets", {}))
        written = self.outcome.get("response_headers", {})
        kept = {name: value for name, value in own.items()
                if name not in self.outcome.get("removed_response_headers", [])}

        def plain(text):
            return text.replace(" ", "") if self.expect.get("ignore_spaces") else text
        for name, values in lowered(self.expect.get("response_headers", {})).items():
            possible = [written[name], f"{own.get(name)},{written[name]}"] if name in written else [kept.get(name, "")]
            assert set(map(plain, possible)) & set(map(plain, values if isinstance(values, list) else [values]))
        assert not {name.lower() for name in self.expect.get("response_absent", [])} & {*written, *kept}

    def needs_a_live_peer(self):
        """A timeout that fires, or a handshake that fails on the contents of a certificate."""
        outcome, expect = self.outcome, self.expect
        if expect.get("status") == 504:
            return "timeouts" in outcome
        if "failure" in expect:
            return outcome.get("client_certificate", "").startswith("required")
        return "status_not" in expect and outcome["upstream"] is not None and "tls" in outcome["backend"]


@pytest.mark.parametrize("part", range(4))
def test_every_request(minke, part):
    failed, checked = [], 0
    for lines in list(lines_by_test("requests").values())[part::4]:
        objects = [one for one in yaml.load_all(load(minke, lines[0]), yaml.CSafeLoader) if one]
        selectors = {f"{one['metadata']['namespace']}/{one['metadata']['name']}": one["spec"].get("selector")
                     for one in objects if one["kind"] == "Service"}
        for line in lines:
            exchange = Exchange(minke, line, selectors)
            if exchange.needs_a_live_peer():
                continue
            checked += 1
            try:
                exchange.check()
            except (AssertionError, KeyError, TypeError) as error:
                failed.append((line["test"], line["request"], line["expect"], error))
    print(checked, "requests checked")
    assert not failed and checked > 25
