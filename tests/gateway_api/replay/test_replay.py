"""The cases of Gateway API's conformance suite, through a real API server, `sync` and `serve`."""

import collections
import contextlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from apiserver import install_crds
from cluster.real_cluster import running_cluster
from gateway.harness import Stage
from gateway_api.replay.exchanges import Exchange
from gateway_api.replay.steps import AFTER_LINES, BEFORE_REQUESTS, WITHOUT_LINES
from gateway_api.replay.suite import Suite
from support import ROOT, shared

# The first needs a controller that makes workloads. The others ask for the refusal of a feature that minke has.
LEFT_OUT = {"GatewayInfrastructure", "TLSRouteListenerMixedTerminationNotSupported",
            "TLSRouteListenerTerminateNotSupported"}


def lines_by_test(name):
    """Empty without the cases. The fixture then says so."""
    path, tests = ROOT.parent / f"shared/cases/gateway-api/{name}.jsonl", collections.defaultdict(list)
    for line in map(json.loads, path.read_text().splitlines() if path.exists() else []):
        tests[line["test"]].append(line)
    return dict(tests)


CONDITIONS, REQUESTS = lines_by_test("conditions"), lines_by_test("requests")
FIRST_LINES = {name: lines[0] for name, lines in (CONDITIONS | REQUESTS).items()}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    crds = shared("cases/gateway-api/crds")
    with running_cluster(tmp_path_factory.mktemp("apiserver")) as cluster, pytest.MonkeyPatch.context() as patch:
        install_crds(cluster, "-f", crds)
        cluster.kubectl("apply", "-k", ROOT / "deploy/gateway")
        with contextlib.closing(Stage(tmp_path_factory.mktemp("base"))) as stage:
            patch.setenv("XDG_CACHE_HOME", str(stage.folder / "cache"))
            yield Suite(cluster, stage)


def test_the_class_claims_the_features_that_are_replayed(suite):
    claimed = [one["name"] for one in suite.stored("GatewayClass//minke")["status"]["supportedFeatures"]]
    assert claimed == sorted(claimed)
    assert {name for name, line in FIRST_LINES.items()
            if line.get("unless") in claimed or not set(line["features"]) <= set(claimed)} == LEFT_OUT
    assert set(claimed) - {one for line in FIRST_LINES.values() for one in line["features"]} == {"TCPRoute"}
    assert len(FIRST_LINES | WITHOUT_LINES) == 85


@pytest.mark.parametrize("name", sorted({*FIRST_LINES, *WITHOUT_LINES} - LEFT_OUT))
def test_case(suite, tmp_path, name):
    requests = REQUESTS.get(name, [])
    with contextlib.closing(Stage(tmp_path)) as stage:
        suite.start_test(stage, FIRST_LINES[name]["manifests"][1:] if name in FIRST_LINES else [WITHOUT_LINES[name]])
        suite.until_all(CONDITIONS.get(name, []))
        if name in BEFORE_REQUESTS:
            BEFORE_REQUESTS[name](suite)
        # Otherwise an earlier table could pass for this test's, by its 404.
        for gateway in {line["gateway"] for line in requests}:
            suite.deployments[gateway].catch_up()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda line: Exchange(suite, line).run(), requests))
        if name in AFTER_LINES:
            AFTER_LINES[name](suite, requests)
