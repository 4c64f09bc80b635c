"""The Helm chart: equal to deploy/ by default, and installed into a real API server."""

import json
import subprocess

import pytest
import yaml

from apiserver import install_crds
from cluster.objects import make, secret
from cluster.real_cluster import path_of, running_cluster
from support import BUILD, ROOT, ingress, program, shared

CHART = ROOT / "deploy/chart"
RESTRICTED = {"pod-security.kubernetes.io/enforce": "restricted", "pod-security.kubernetes.io/warn": "restricted"}
ODD_TEXT = 'a: "b" # {{ c }}\n- d'

CHANGED = {
    "image": {"repository": "registry.test/minke", "digest": "sha256:" + "a" * 64, "pullSecrets": ["pull"]},
    "ingressClass": {"name": "inner", "default": True},
    "gatewayClass": {"name": "inner"},
    "gateway": {"name": "edge", "listeners": [{"name": f"p{port}", "port": port, "protocol": "TCP"}
                                              for port in (25, 443, 5432, 8080)]},
    "service": {"type": "ClusterIP", "annotations": {"note": ODD_TEXT}, "extraPorts": [5432, 9901]},
    "replicas": None,
    "disruptionBudget": {"maxUnavailable": "10%"},
    "serve": {"adminHost": "[::]", "shutdownDelaySeconds": 0, "drainTimeoutSeconds": 100, "extraArgs": [ODD_TEXT]},
    "sync": {"extraArgs": ["--no-write-back"]},
    "pod": {"annotations": {"note": ODD_TEXT}, "labels": {"team": "007"}, "nodeSelector": {"pool": "edge"},
            "tolerations": [{"operator": "Exists"}], "priorityClassName": "system-cluster-critical"},
}


def helm(*args, values=None, status=0):
    done = subprocess.run([program("helm"), *args, *(["--values", "-"] if values else [])], input=json.dumps(values),
                          capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def by_name(text):
    return {(item["kind"], item["metadata"]["name"]): item for item in yaml.safe_load_all(text) if item}


def render(namespace, values):
    return by_name(helm("template", "minke", CHART, "--namespace", namespace, values=values).stdout)


@pytest.mark.parametrize("folder, namespace, values", [
    ("deploy", "minke", None), ("deploy/gateway", "minke-gateway", {"mode": "gateway"})])
def test_the_default_rendering_is_deploy(folder, namespace, values):
    expected = by_name(subprocess.check_output([program("kustomize"), "build", ROOT / folder]))
    del expected["Namespace", namespace]  # In a chart, it would take all that it holds along at uninstalling.
    assert render(namespace, values) == expected


@pytest.mark.parametrize("folder", sorted(str(path.parent.relative_to(ROOT))
                                          for path in ROOT.glob("deploy/**/kustomization.yaml")
                                          if path.parent.name != "common"))
def test_no_default_image_can_be_pulled_from_a_stranger(folder):
    # A name with no host would be looked up in a public registry.
    pod = by_name(subprocess.check_output([program("kustomize"), "build", ROOT / folder]))["Deployment", "minke"]
    pod = pod["spec"]["template"]["spec"]
    images = [container["image"] for container in pod["containers"] + pod.get("initContainers", [])]
    assert images and all(image.split("/")[0].endswith(".invalid") for image in images)


def test_the_chart_and_the_images_have_the_programs_version():
    version = subprocess.check_output([BUILD / "minke", "--version"], text=True).split()[1]
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    tags = [image["newTag"] for path in ROOT.glob("deploy/**/kustomization.yaml")
            for image in yaml.safe_load(path.read_text()).get("images", [])]
    assert len(tags) >= 3 and {chart["version"], chart["appVersion"], *tags} == {version}


def test_values_reach_their_places():
    objects = render("edge", {**CHANGED, "mode": "gateway"})
    ports = {port["port"]: port["targetPort"] for port in objects["Service", "minke"]["spec"]["ports"]}
    assert ports == {80: "http", 443: "https", 25: 10025, 5432: 5432, 8080: 18080, 9901: 19901}
    deployment = objects["Deployment", "minke"]["spec"]
    pod = deployment["template"]["spec"]
    [sync], [serve] = pod["initContainers"], pod["containers"]
    assert serve["args"][-4:] == ["--bind=25=:10025", "--bind=8080=:18080", "--bind=9901=:19901", ODD_TEXT]
    assert "--parent=$(NAMESPACE)/edge" in sync["args"] and sync["image"] == "registry.test/minke@sha256:" + "a" * 64
    assert objects["Role", "minke"]["rules"][0]["resourceNames"] == ["edge"]
    assert "replicas" not in deployment and pod["terminationGracePeriodSeconds"] > 100
    assert deployment["template"]["metadata"]["annotations"] == {"note": ODD_TEXT}


@pytest.mark.parametrize("values, blamed", [
    ({"mode": "both"}, "mode"), ({"replica": 2}, "replica"), ({"serve": {"worker": 2}}, "worker"),
    ({"service": {"extraPorts": [70000]}}, "extraPorts"), ({"service": {"extraPorts": [25, 10025]}}, "10025"),
    ({"pod": {"labels": {"app.kubernetes.io/name": "other"}}}, "app.kubernetes.io/name")])
def test_a_wrong_value_is_refused(values, blamed):
    assert blamed in helm("template", CHART, values=values, status=1).stderr


def test_a_real_server_takes_it_and_uninstalling_leaves_the_users_objects(tmp_path):
    crds = shared("cases/gateway-api/crds")
    gateway = make("gateway.networking.k8s.io/v1", "Gateway", "edge/own",
                   spec={"gatewayClassName": "minke", "listeners": [{"name": "web", "port": 80, "protocol": "HTTP"}]})
    own = [make("v1", "Namespace", "edge", labels=RESTRICTED), secret("edge/tls"), ingress("edge/web", "Prefix / web"),
           gateway]
    releases = {
        "minke": None,
        "inner": CHANGED,
        "outer": {"mode": "gateway"},
        "changed": {**CHANGED, "mode": "gateway"},
        "own": {"mode": "gateway", "gatewayClass": {"create": False}, "gateway": {"create": False}},
    }
    with running_cluster(tmp_path) as cluster:
        install_crds(cluster, "-f", crds)
        cluster.apply(*own)
        where = ["--kubeconfig", tmp_path / "kubeconfig", "--namespace", "edge"]

        def deployments():
            return len(cluster.request("GET", "/apis/apps/v1/namespaces/edge/deployments")["items"])

        for name, values in releases.items():
            # The server does the validating, and warns of any pod that is not "restricted".
            done = helm("install", name, CHART, "--disable-openapi-validation", *where, values=values)
            assert "PodSecurity" not in done.stderr and "unknown field" not in done.stderr
            assert ("--set image.repository" in done.stdout) == ("image" not in (values or {}))
        assert deployments() == len(releases)
        helm("uninstall", *releases, *where)
        assert deployments() == 0
        for item in own:
            assert "deletionTimestamp" not in cluster.request("GET", path_of(item))["metadata"]
