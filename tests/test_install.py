"""What a stranger gets: the installed tree, the packages, the demo and the recipes for CI."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
import yaml

from support import BUILD, ROOT, absent, git, ingress, program, with_minke

USERS_OWN = dict(os.environ)  # Before a fixture moves the caches, and ccache's among them.
MISTAKE = ingress("web", "Regex /a( web")


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def check_installed(prefix, folder):
    """It lints, compiles and serves, away from the checkout."""
    shop = prefix / "share/doc/minke/examples/shop"
    assert "unreachable-route" in run(prefix / "bin/minke", "lint", shop, cwd=folder)
    run(prefix / "bin/minke", "compile", shop, "-o", "shop.minke", "--no-cache", cwd=folder)
    command = [prefix / "bin/minke-serve", "shop.minke", "--listen", "127.0.0.1:0", "--admin", "off"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as gateway:
        try:
            log = ""
            while "ready" not in log:
                log += next(gateway.stderr)
            address = re.search(r"127\.0\.0\.1:\d+", log)[0]
            assert "native" in log
            assert run("curl", "-s", "--noproxy", "*", "-o", os.devnull, "-w", "%{http_code}", address) == "502"
        finally:
            gateway.terminate()
    for path in ("man/man1/minke-lint.1", "man/man1/minke-serve.1", "bash-completion/completions/minke",
                 "minke/schemas/lint.schema.json"):
        assert (prefix / "share" / path).stat().st_size > 0


def test_a_clone_builds_and_installs_a_working_tree(tmp_path):
    if not (ROOT / ".git").exists():
        absent("a git repository")
    clone, build = tmp_path / "clone", tmp_path / "clone/build"
    git(tmp_path, "-c", "safe.directory=*", "clone", "--depth=1", ROOT.as_uri(), clone)
    # With the flags of our own build, ccache has every object.
    flags = re.findall(r"(?m)^(?:MINKE_WERROR|CMAKE_UNITY_BUILD\w*|CMAKE_BUILD_TYPE):.*",
                       (BUILD / "CMakeCache.txt").read_text())
    run("cmake", "-S", clone, "-B", build, "-G", "Ninja", "-DBUILD_TESTING=OFF", *("-D" + flag for flag in flags))
    run("nice", "cmake", "--build", build, "--parallel", str(len(os.sched_getaffinity(0))), env=USERS_OWN)
    run("cmake", "--install", build, "--prefix", tmp_path / "usr")
    shutil.rmtree(clone)
    check_installed(tmp_path / "usr", tmp_path)


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
    return {package.name.split("_")[0]: package for package in folder.glob("*.deb")}


def test_the_packages_install_work_and_go(packages, tmp_path):
    root = tmp_path / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ["dpkg", "--root", root, "--log", os.devnull, "--force-depends,not-root,script-chrootless,bad-path"]
    # A container's own dpkg.cfg may leave out manuals.
    run(*dpkg, "--path-include=*", "--install", *packages.values())
    check_installed(root / "usr", tmp_path)
    assert (root / "usr/lib/systemd/system/minke-serve.service").exists()
    run(*dpkg, "--purge", *packages)
    assert not [path for path in (root / "usr").rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", ["minke", "minke-serve"])
def test_a_package_depends_on_each_library_that_its_program_names(packages, name):
    depends = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", packages[name], "Depends"))
    provided = {file.rpartition("/")[2] for file in run("dpkg-query", "--listfiles", *depends).split()}
    named = {found.decode() for found in re.findall(rb"\0(lib[\w+-]+\.so[.\d]+)(?=\0)", (BUILD / name).read_bytes())}
    assert "libssl.so.3" in named and named <= provided
    assert ("libllvm19" in depends) == (name == "minke") == any("LLVM" in library for library in named)


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "minke-serve.service"
    (tmp_path / "minke-serve").symlink_to(BUILD / "minke-serve")  # Whose own path may hold a space or a %.
    unit.write_text((ROOT / "packaging" / unit.name).read_text().replace("ExecStart=", f"ExecStart={tmp_path}/"))
    done = subprocess.run([program("systemd-analyze"), "verify", "--man=no", unit], capture_output=True, text=True,
                          env={**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)})
    assert done.returncode == 0 and unit.name not in done.stderr, done.stderr


def test_the_demo_serves_and_explains():
    output = run(ROOT / "scripts/demo", timeout=1800, env=USERS_OWN)
    for line in ("web answers /\n", "reviews answers /products/42/reviews", "api answers /api/billing/42", "too late",
                 "301 to https://shop.example.com/cart", "invoices answers /42", "api-next answers /api/orders"):
        assert line in output
    shares = {name: int(count) for count, name in re.findall(r"^ +(\d+) (api\S*)$", output, re.MULTILINE)}
    assert 0 < shares["api-next"] < 50 and sum(shares.values()) == 200


def recipe(heading):
    section = (ROOT / "docs/ci.md").read_text().split(f"## {heading}\n")[1]
    return re.search(r"```\w+\n(.*?)```", section, re.DOTALL)[1]


def test_the_github_action_annotates_and_its_recipe_passes_actionlint(minke):
    minke.write("my k8s/$(exit).yaml", MISTAKE)
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]
    given = {"MINKE_PATHS": "my k8s/$(exit).yaml\n", "MINKE_FAIL_ON": "", "MINKE_FETCH": "false", "MINKE_TOKEN": ""}
    assert step["env"].keys() == given.keys()
    output = run("bash", "-c", step["run"], cwd=minke.folder, status=1,
                 env={**with_minke(), **given, "GITHUB_BASE_REF": "", "GITHUB_ACTION_PATH": str(ROOT)})
    assert output.startswith("::error file=my k8s/$(exit).yaml")

    # As a local action, its own file and the recipe's inputs are checked too.
    run("git", "init", "-q", cwd=minke.folder)
    shutil.copy(ROOT / "action.yml", minke.folder)
    minke.write(".github/workflows/routes.yaml", recipe("GitHub Actions").replace("your-org/minke@main", "./"))
    run(program("actionlint"), cwd=minke.folder)


def test_the_pre_commit_hook_finds_a_mistake(minke):
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    assert re.search(hook["files"], minke.write("k8s/web.yaml", MISTAKE))
    command = [*shlex.split(hook["entry"]), *hook["args"]]
    assert "invalid-regex" in run(*command, cwd=minke.folder, env=with_minke(), status=1)


def test_the_gitlab_recipe_writes_its_reports(minke):
    minke.write("k8s/web.yaml", ingress("web", "Prefix / web"))
    minke.write("routes.test.yaml", minke("test", "--generate", "k8s").stdout)
    job = yaml.safe_load(recipe("GitLab"))["routes"]
    run("bash", "-ec", "\n".join(job["script"]), cwd=minke.folder, env=with_minke())
    assert all((minke.folder / report).stat().st_size for report in job["artifacts"]["reports"].values())


@pytest.mark.parametrize("tool, words", [("helm", "shop/templates/web.yaml"), ("kustomize", "invalid-regex")])
def test_rendered_output_is_linted(minke, tool, words):
    program(tool)
    minke.write("chart/Chart.yaml", {"apiVersion": "v2", "name": "shop", "version": "1.0.0"})
    minke.write("chart/templates/web.yaml", yaml.safe_dump(MISTAKE).replace("example.com", "{{ .Release.Name }}.org"))
    minke.write("overlays/prod/web.yaml", MISTAKE)
    minke.write("overlays/prod/kustomization.yaml", {"resources": ["web.yaml"], "namespace": "prod"})
    line = next(line for line in recipe("Helm and kustomize").splitlines() if line.startswith(tool))
    assert words in run("bash", "-c", line, cwd=minke.folder, env=with_minke(), status=1)
