"""What users stored with any version still opens. Each folder of testdata/formats is one sample, frozen."""

import contextlib
import shutil

import pytest

from gateway.harness import Stage
from support import ROOT

FORMATS = ROOT / "testdata/formats"


@pytest.fixture(autouse=True, params=sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def stored(request, tmp_path):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)


def test_the_artifact_holds_what_its_manifests_say(minke):
    assert minke.json("inspect", "routes.minke", status=0)["targets"] == ["x86_64", "aarch64"]
    assert minke.json("diff", "routes.minke", "manifests.yaml", status=0)["changes"] == []


@pytest.mark.parametrize("matcher", ["native", "table"])
def test_the_artifact_is_served(tmp_path, matcher):
    with contextlib.closing(Stage(tmp_path)) as stage:
        gateway = stage.serve("routes.minke", "--matcher", matcher, "--access-log", "access.log")
        assert f"{matcher} matcher" in gateway.log
        gateway.get("/products/7/reviews", host="shop.example.com")
    assert '"backend":"shop/reviews:80"' in (tmp_path / "access.log").read_text()


@pytest.mark.parametrize("table", ["routes.minke", "manifests.yaml"])
def test_the_route_tests_pass(minke, table):
    minke("test", "routes.test.yaml", table, "--require-coverage")


@pytest.mark.parametrize("stored", [FORMATS / "1"], indirect=True, ids=["1"])
def test_the_settings_and_the_baseline_apply(minke):
    assert minke.json("lint", ".", status=0)["findings"] == []
    findings = minke.json("lint", "manifests.yaml", "--baseline", "", status=1)["findings"]
    assert [(finding["rule"], finding["severity"]) for finding in findings] == [("unreachable-route", "error")]


@pytest.mark.parametrize("stored", [FORMATS / "1-prefilter"], indirect=True, ids=["1-prefilter"])
def test_the_environments_and_controllers_apply(minke):
    assert minke("lint", ".", "--env", "prod").stdout == "no findings in 16 routes of 1 environment\n"
    minke("lint", ".", "--env", "staging", status=2)
