"""What scripts/release and scripts/images write, used as a stranger would use it."""

import contextlib
import functools
import hashlib
import http.server
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import yaml

from cluster.controller import eventually
from cluster.fake_cluster import FakeCluster
from cluster.objects import make, secret, service
from cluster.real_cluster import running_cluster
from installed import check_installed, check_main_job, run, started
from lint_support import key_pair, tls
from roots import add_glibc, inside
from support import BUILD, ROOT, absent, ingress, program

USERS_OWN = dict(os.environ)  # Before a fixture moves the caches.
VERSION = re.search(r"project\(minke VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[1]
NAME = f"minke-{VERSION}-linux-{os.uname().machine}"
ARCHIVE = f"{NAME}.tar.gz"
BACKEND = "192.0.2.10"  # It exists only in a pod's own network namespace.


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    program("patchelf")
    folder = tmp_path_factory.mktemp("release")
    run(ROOT / "scripts/release", BUILD, folder, env=USERS_OWN)
    return folder


@pytest.fixture(scope="module")
def bare_root(release, tmp_path_factory):
    """glibc, and the archive unpacked in /NAME."""
    root = tmp_path_factory.mktemp("bare")
    add_glibc(root)
    run("tar", "-xf", release / ARCHIVE, "-C", root)
    return root


@pytest.fixture
def in_bare_root(bare_root, tmp_path):
    return functools.partial(inside, bare_root, mounts=[(tmp_path, "/work", True)], folder="/work", system=[])


def test_the_checksums_cover_every_file(release):
    checked = re.findall("(.*): OK", run("sha256sum", "--check", "SHA256SUMS", cwd=release))
    assert len(checked) == 4 and {*checked, "SHA256SUMS"} == {path.name for path in release.iterdir()}


def test_the_archive_does_the_main_job_with_nothing_but_glibc(in_bare_root, tmp_path):
    compiled, log = check_main_job(Path("/", NAME), tmp_path, in_bare_root)
    assert "portable tables" in compiled and "libllvm19" in compiled and "table matcher" in log


def test_with_proc_the_archive_may_lie_anywhere(bare_root, tmp_path):
    add_glibc(tmp_path)
    (tmp_path / "link").symlink_to("any where/bin/minke")
    run(*inside(tmp_path, "/link", "--version", mounts=[(bare_root / NAME, "/any where", False)]))


def test_without_llvm_the_default_is_portable_and_a_named_cpu_is_refused(in_bare_root, minke):
    minke.write("web.yaml", ingress("web", "Prefix / web"))
    minke("compile", "web.yaml", "-o", "portable.minke", "--target", "portable")
    command = [f"/{NAME}/bin/minke", "compile", "web.yaml", "-o", "bare.minke"]
    run(*in_bare_root(*command))
    done = subprocess.run(in_bare_root(*command, "--target", "x86_64"), capture_output=True, text=True)
    assert done.returncode == 2 and "libllvm19" in done.stderr
    assert (minke.folder / "bare.minke").read_bytes() == (minke.folder / "portable.minke").read_bytes()


def test_without_llvm_sync_publishes_tables_and_promises_no_code(tmp_path):
    with contextlib.closing(FakeCluster(tmp_path)) as cluster:
        cluster.apply(ingress("shop/web", "Prefix / web", ingressClassName="minke"))
        # It needs kubectl, so it runs on this machine, with an empty file in LLVM's place.
        (tmp_path / "libLLVM.so.19.1").touch()
        env = {**os.environ, **cluster.env, "LD_LIBRARY_PATH": str(tmp_path)}
        with started([BUILD / "minke", "sync", "-o", tmp_path / "out.minke"], "published", env=env) as (_, log):
            assert "portable tables" in log and "1 route" in log and "native code follows" not in log


def test_the_archive_uses_the_systems_llvm_and_is_a_kubectl_plugin(bare_root, tmp_path):
    check_installed(bare_root / NAME, tmp_path)
    path = f"{bare_root / NAME}/bin:{os.environ['PATH']}"
    assert run(program("kubectl"), "minke", "--version", env={**os.environ, "PATH": path}) == f"minke {VERSION}\n"


def test_the_tutorials_first_step_finds_the_program_and_the_examples(release, tmp_path):
    (tmp_path / ARCHIVE).symlink_to(release / ARCHIVE)
    step = re.search(r"(?s)```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text())[1]
    script = step.replace("x86_64", os.uname().machine) + 'command -v minke; minke lint "$examples/shop"'
    printed = run("bash", "-ec", script, cwd=tmp_path)
    assert printed.startswith(f"{tmp_path}/{NAME}/bin/minke\n") and "unreachable-route" in printed


def test_the_archive_has_a_notice_for_each_library(bare_root):
    notices = bare_root / NAME / "share/doc/minke/notices"
    packages = [path.stem for path in notices.glob("*.txt")]
    covered = {file.rpartition("/")[2] for file in run("dpkg-query", "--listfiles", *packages).split()}
    carried = {path.name for path in (bare_root / NAME / "lib").rglob("*.so*")}
    assert "libssl.so.3" in carried and carried | {"llhttp.c", "json.hpp", "CLI.hpp", "xxhash.h"} <= covered
    assert not [name for name in carried if re.match("libc\\.|libLLVM", name)]
    assert (notices / "common-licenses/Apache-2.0").exists()


def test_helm_reads_the_packed_chart(release):
    assert f"minke:{VERSION}" in run(program("helm"), "template", release / f"minke-chart-{VERSION}.tgz")


@pytest.mark.parametrize("folder", ["deploy", "deploy/gateway", "deploy/static", "schemas/crds"])
def test_the_archive_has_the_manifests_that_its_manual_applies(bare_root, folder):
    build = functools.partial(run, program("kustomize"), "build", folder)
    assert build(cwd=bare_root / NAME / "share/doc/minke") == build(cwd=ROOT)


@pytest.fixture
def packages(release):
    return {package.name.split("_")[0]: package for package in release.glob("*.deb")}


def test_the_packages_install_work_and_go(packages, tmp_path):
    root = tmp_path / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ["dpkg", "--root", root, "--log", os.devnull, "--force-depends,not-root,script-chrootless,bad-path"]
    # A container's own dpkg.cfg may leave out manuals.
    run(*dpkg, "--path-include=*", "--install", *packages.values())
    check_installed(root / "usr", tmp_path)
    assert (root / "usr/lib/systemd/system/minke-serve.service").exists()
    run(*dpkg, "--purge", *packages)
    assert not [path for path in (root / "usr").rglob("*") if not path.is_dir()]


@pytest.mark.parametrize("name", ["minke", "minke-serve"])
def test_a_package_depends_on_what_its_program_links_and_only_recommends_llvm(packages, name):
    depends = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", packages[name], "Depends"))
    provided = {file.rpartition("/")[2] for file in run("dpkg-query", "--listfiles", *depends).split()}
    linked = set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", BUILD / name)))
    assert "libssl.so.3" in linked and linked <= provided and "libllvm19" not in depends
    assert ("libllvm19" in run("dpkg-deb", "--field", packages[name], "Recommends")) == (name == "minke")


def test_the_release_workflow_passes_actionlint():
    run(program("actionlint"), ROOT / ".github/workflows/release.yaml")


@pytest.fixture
def action(release, minke):
    """Runs the Action's step with no minke on PATH, beside a fake of GitHub's downloads."""
    published = shutil.copytree(release, minke.folder / f"site/team/minke/releases/download/v{VERSION}")
    # A checkout whose build stops at once.
    checkout = minke.folder / "action"
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    shutil.copy(ROOT / "CMakeLists.txt", checkout)
    (checkout / "scripts/setup").write_text("#!/bin/sh\nexit 77\n")
    minke.write("k8s/web.yaml", ingress("web", "Regex /a( web"))
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]
    path = ":".join(folder for folder in os.environ["PATH"].split(":") if not Path(folder, "minke").exists())

    def start(**given):
        return subprocess.run(["bash", "-c", step["run"]], cwd=minke.folder, capture_output=True, text=True, env={
            **dict.fromkeys(step["env"], ""), "MINKE_PATHS": "k8s", "MINKE_REPOSITORY": "team/minke", **given,
            "PATH": path, "GITHUB_ACTION_PATH": checkout, "RUNNER_TEMP": minke.folder, "HOME": minke.folder,
            "GITHUB_SERVER_URL": f"http://127.0.0.1:{server.server_port}"})

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=minke.folder / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield start, published
        server.shutdown()


def test_the_action_runs_only_an_archive_with_the_right_sum(action):
    start, published = action
    right = hashlib.sha256((published / ARCHIVE).read_bytes()).hexdigest()
    assert start().stdout.startswith("::error file=k8s/web.yaml")
    refused = [start(MINKE_SHA256="0" * 64)]
    (published / "SHA256SUMS").write_text(f"{'0' * 64}  {ARCHIVE}\n")
    refused.append(start())
    (published / "SHA256SUMS").unlink()
    refused.append(start())
    assert [(done.returncode, done.stdout, "::error" in done.stderr) for done in refused] == [(2, "", True)] * 3
    assert start(MINKE_SHA256=right).stdout.startswith("::error file=k8s/web.yaml")


def test_the_action_builds_only_if_there_is_no_archive(action):
    start, published = action
    (published / ARCHIVE).unlink()
    assert start().returncode == start(MINKE_REPOSITORY="").returncode == 77


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    """The root folder and the settings of each image, by its name."""
    if os.geteuid() != 0:
        absent("the right to mount an image")
    folder = tmp_path_factory.mktemp("images")
    (folder / "storage.conf").write_text(
        f'[storage]\ndriver = "vfs"\ngraphroot = "{folder}/graph"\nrunroot = "{folder}/run"\n')
    env = {**USERS_OWN, "CONTAINERS_STORAGE_CONF": str(folder / "storage.conf"), "BUILDAH_ISOLATION": "chroot"}
    buildah = functools.partial(run, program("buildah"), env=env)
    run(ROOT / "scripts/images", BUILD, env=env)
    made = {}
    for name in ("minke", "minke-serve"):
        container = buildah("from", "--pull-never", f"{name}:{VERSION}").strip()
        settings = json.loads(buildah("inspect", container))["OCIv1"]["config"]
        made[name] = Path(buildah("mount", container).strip()), settings
    yield made
    shutil.rmtree(folder)


class Pod:
    """Runs the containers of a Deployment from their images, each with its flags, user and volumes."""

    def __init__(self, path, images, folder):
        self.spec = yaml.safe_load((ROOT / path).read_text())["spec"]["template"]["spec"]
        self.images = images
        self.user = [self.spec["securityContext"][key] for key in ("runAsUser", "runAsGroup")]
        self.volumes = {volume["name"]: folder / volume["name"] for volume in self.spec["volumes"]}
        for volume in self.volumes.values():
            volume.mkdir(parents=True)
            os.chown(volume, *self.user)

    def command(self, container, *command, **variables):
        root, settings = self.images[container["image"].rpartition("/")[2]]
        assert settings["User"] == "{}:{}".format(*self.user)
        env = dict(entry.split("=", 1) for entry in settings["Env"])
        env |= {entry["name"]: entry["value"] for entry in container.get("env", [])} | variables
        mounts = [(self.volumes[mount["name"]], mount["mountPath"], not mount.get("readOnly"))
                  for mount in container["volumeMounts"]]
        return inside(root, *(command or container["command"] + container["args"]), mounts=mounts, env=env,
                      user=self.user)

    @contextlib.contextmanager
    def serving(self):
        """Starts serve in a network of its own, which also has BACKEND. Gives its log, and a curl for there."""
        [serve] = self.spec["containers"]
        network = f'{program("ip")} link set lo up && ip address add {BACKEND}/32 dev lo && exec "$@"'
        backend = (ROOT / "examples/backend.py").read_text().replace("127.0.0.1", BACKEND)
        with started(["unshare", "--net", "sh", "-c", network, "sh", sys.executable, "-c", backend, "web", "80"],
                     "listening") as (process, _):
            there = ["nsenter", f"--net=/proc/{process.pid}/ns/net"]
            with started([*there, *self.command(serve)], "ready") as (gateway, log):
                status = Path(f"/proc/{gateway.pid}/status").read_text()
                assert f"Uid:\t{self.user[0]}\t" in status and re.search(r"CapEff:\t0+\n", status)
                curl = functools.partial(run, *there, "curl", "-sSf", "--noproxy", "*")
                curl(f"127.0.0.1:9901{serve['readinessProbe']['httpGet']['path']}")
                yield log, curl


def test_the_gateways_image_serves_an_artifact_from_ci(images, minke):
    pod = Pod("deploy/static/deployment.yaml", images, minke.folder / "volumes")
    minke.write("web.yaml", ingress("web", "Prefix / web"))
    minke("compile", "web.yaml", "--backend", f"web={BACKEND}:80", "-o", pod.volumes["routes"] / "routes.minke")
    with pod.serving() as (log, curl):
        assert "native matcher" in log and curl("-H", "Host: example.com", "127.0.0.1:8080/a") == "web answers /a\n"
    root, _ = images["minke-serve"]
    assert (root / "etc/ssl/certs/ca-certificates.crt").read_text().count("BEGIN CERTIFICATE") > 100
    assert not list(root.rglob("*LLVM*"))


def test_the_full_image_reads_utf_16(images, tmp_path):
    (tmp_path / "web.yaml").write_text(yaml.safe_dump(ingress("web", "Prefix /in-utf-16 web")), encoding="utf-16")
    assert "/in-utf-16" in run(*inside(images["minke"][0], "/usr/local/bin/minke", "routes", "/work/web.yaml",
                                       mounts=[(tmp_path, "/work", False)]))


def test_the_pod_follows_a_real_cluster_from_its_image(images, tmp_path):
    pod = Pod("deploy/synced/deployment.yaml", images, tmp_path / "volumes")
    [sync] = pod.spec["initContainers"]
    certificate, key = (pem.decode() for pem in key_pair("example.com"))
    (tmp_path / "site.crt").write_text(certificate)
    with running_cluster(tmp_path) as cluster:
        cluster.kubectl("apply", "-k", ROOT / "deploy")
        cluster.apply(
            service("default/web"), secret("default/tls", certificate, key),
            make("discovery.k8s.io/v1", "EndpointSlice", "default/web", labels={"kubernetes.io/service-name": "web"},
                 addressType="IPv4", ports=[{"name": "", "port": 80}], endpoints=[{"addresses": [BACKEND]}]),
            ingress("default/web", "Prefix / web", ingressClassName="minke", tls=tls("tls")))
        token = cluster.request("POST", "/api/v1/namespaces/minke/serviceaccounts/minke/token", {"spec": {}})
        for name, text in {"token": token["status"]["token"], "namespace": "minke",
                           "ca.crt": (tmp_path / "certs/apiserver.crt").read_text()}.items():
            (pod.volumes["token"] / name).write_text(text)
            (pod.volumes["token"] / name).chmod(0o644)

        probe = pod.command(sync, *sync["startupProbe"]["exec"]["command"])
        run(*probe, status=1)
        with started(pod.command(sync, KUBERNETES_SERVICE_HOST="127.0.0.1", KUBERNETES_SERVICE_PORT=cluster.port),
                     "published") as (_, log):
            assert "native code follows" in log
            run(*probe)
            with pod.serving() as (_, curl):
                assert curl("--cacert", tmp_path / "site.crt", "--resolve", "example.com:8443:127.0.0.1",
                            "https://example.com:8443/a") == "web answers /a\n"
                eventually(lambda: json.loads(curl("127.0.0.1:9901/status"))["artifact"]["matcher"] == "native")
