"""The containers' flags in deploy/. tests/test_release.py runs them from their images."""

import re
import signal
import subprocess

import pytest
import yaml

from cluster.controller import eventually
from support import BUILD, ROOT


@pytest.mark.parametrize("path", ["deploy/synced/deployment.yaml", "deploy/static/deployment.yaml"])
def test_each_container_gives_flags_that_its_program_has(path):
    pod = yaml.safe_load((ROOT / path).read_text())["spec"]["template"]["spec"]
    for container in pod.get("initContainers", []) + pod["containers"]:
        name, *command = container["command"]
        usage = subprocess.run([BUILD / name, *command, "--help"], capture_output=True, text=True, check=True).stdout
        given = {word.partition("=")[0] for word in container["args"] if word.startswith("--")}
        assert given and given <= set(re.findall(r"--[a-z-]+", usage))


@pytest.mark.parametrize("path", ["deploy/synced/deployment.yaml", "deploy/static/deployment.yaml"])
def test_a_stopping_pod_outlasts_a_slow_balancer(stage, path):
    """kube-proxy sends to a terminating pod only while its readiness probe passes."""
    pod = yaml.safe_load((ROOT / path).read_text())["spec"]["template"]["spec"]
    [serve] = pod["containers"]
    flags = [word for word in serve["args"] if re.match("--(shutdown-delay|drain-timeout)=", word)]
    delay, drain = (int(flag.partition("=")[2].removesuffix("s")) for flag in flags)
    assert 20 < delay and delay + drain < pod["terminationGracePeriodSeconds"]

    gateway = stage.gateway(stage.echo(), *flags)
    gateway.process.send_signal(signal.SIGTERM)
    eventually(lambda: gateway.get("/readyz", listener="admin", host="localhost").status == 503)
    assert gateway.get(serve["readinessProbe"]["httpGet"]["path"], listener="admin", host="localhost").status == 200
    assert gateway.get("/").status == 200
