"""What a stranger gets: the installed tree, the demo and the recipes for CI."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
import yaml

from installed import check_installed, run
from support import BUILD, ROOT, absent, git, ingress, program, with_minke

USERS_OWN = dict(os.environ)  # Before a fixture moves the caches, and ccache's among them.
MISTAKE = ingress("web", "Regex /a( web")


def test_a_clone_builds_and_installs_a_working_tree(tmp_path):
    if not (ROOT / ".git").exists():
        absent("a git repository")
    clone, build = tmp_path / "clone", tmp_path / "clone/build"
    git(tmp_path, "-c", "safe.directory=*", "clone", "--depth=1", ROOT.as_uri(), clone)
    # With the flags of our own build, ccache has every object.
    flags = re.findall(r"(?m)^(?:MINKE_WERROR|CMAKE_UNITY_BUILD\w*|CMAKE_BUILD_TYPE):.*",
                       (BUILD / "CMakeCache.txt").read_text())
    run("cmake", "--preset", "default", "-DBUILD_TESTING=OFF", *("-D" + flag for flag in flags), cwd=clone)
    run("nice", "cmake", "--build", "--preset", "installed", "--parallel", str(len(os.sched_getaffinity(0))),
        cwd=clone, env=USERS_OWN)
    run("cmake", "--install", build, "--prefix", tmp_path / "usr")
    shutil.rmtree(clone)
    check_installed(tmp_path / "usr", tmp_path)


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
    given = {"MINKE_PATHS": "my k8s/$(exit).yaml\n", "MINKE_FAIL_ON": "", "MINKE_FETCH": "false", "MINKE_TOKEN": "",
             "MINKE_SHA256": "", "MINKE_REPOSITORY": ""}
    assert step["env"].keys() == given.keys()
    output = run("bash", "-c", step["run"], cwd=minke.folder, status=1,
                 env={**with_minke(), **given, "GITHUB_BASE_REF": "", "GITHUB_ACTION_PATH": str(ROOT)})
    assert output.startswith("::error file=my k8s/$(exit).yaml")

    # As a local action, its own file and the recipe's inputs are checked too.
    run("git", "init", "-q", cwd=minke.folder)
    shutil.copy(ROOT / "action.yml", minke.folder)
    minke.write(".github/workflows/routes.yaml", re.sub(r"your-org/minke@\S+", "./", recipe("GitHub Actions")))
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
