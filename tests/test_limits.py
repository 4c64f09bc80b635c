"""Input past a limit is refused by name, and large input below it works, under caps on memory and time."""

import json
import os
import resource
import subprocess

import pytest

from lint_support import ingress_class, kong_route, kong_service, secret, service
from support import BUILD, ingress

HEAD = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: a}\n"
GOOD = ingress("good", "Prefix / web")

# The input follows these words.
COMMANDS = {
    "lint": ["lint"],
    "compile": ["compile", "-o", "out.minke", "--target", "portable"],
    "explain": ["explain", "example.com/7"],
    "routes": ["routes"],
    "status": ["status"],
    "test": ["test", "cases.yaml"],
    "diff": ["diff", "good.yaml"],
    "onto": ["lint", "good.yaml", "--onto"],
}


@pytest.fixture
def capped(minke):
    """Runs with 1 GiB of data and 20 s of CPU. A sanitizer needs more address space than any cap allows."""
    sanitized = "-fsanitize" in (BUILD / "compile_commands.json").read_text()
    minke.write("good.yaml", GOOD)
    minke.write("cases.yaml", {"cases": [{"url": "example.com/7", "expect": {"backend": "web"}}]})

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (200 if sanitized else 20,) * 2)
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_DATA, (1 << 30,) * 2)

    def run(*args, status):
        """All that it prints."""
        done = subprocess.run([BUILD / "minke", *args], cwd=minke.folder, preexec_fn=cap, timeout=300, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert done.returncode in status, f"{args}: exit {done.returncode}\n{done.stdout[-2000:]}"
        return done.stdout

    return run


def write_list(minke, name, items):
    return minke.write(name, json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))


def alias_bomb(use):
    return "a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {use([f'*a{n}'] * 9)}\n" for n in range(30))


PAST_LIMITS = {
    "aliases": (lambda: HEAD + alias_bomb(lambda a: f"[{', '.join(a)}]"), "100 times"),
    "merges": (lambda: HEAD + alias_bomb(lambda a: f"{{<<: [{', '.join(a)}]}}"), "100 times"),
    "brackets": (lambda: HEAD + "spec: " + "[" * 1_000_000, "200 levels"),
    "dashes": (lambda: HEAD + "spec:\n" + "- " * 1_000_000, "200 levels"),
    "json-nesting": (lambda: '{"a":' * 1_000_000, "200 levels"),
    "nesting-by-alias": (lambda: HEAD + f"a: &a {'[' * 150}{']' * 150}\nb: {'[' * 150}*a{']' * 150}", "200 levels"),
    "scalar": (lambda: HEAD + "spec: " + "a" * (20 << 20), "3 MiB"),
    "json-scalar": (lambda: json.dumps({"kind": "a" * (20 << 20)}), "3 MiB"),
    "values": (lambda: HEAD + "spec: [" + "1," * 5_000_000 + "]", "1000000 values"),
    "findings": (lambda: HEAD + "spec:\n" + "".join(f"  k{n}: 1\n" for n in range(100_000)), "1000 findings"),
    "apostrophes": (lambda: HEAD + "spec:\n" + '- "it\\\'s"\n' * 51, "50 values with"),
    "repetitions": (lambda: json.dumps(ingress("a", "Regex /((a{100}){100}){100} web")), "1000 repetitions"),
    "regex-size": (lambda: json.dumps(ingress("a", "Regex /" + "[a-z]{1000}" * 1000 + " web")), "8 MiB"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_input_past_a_limit_is_refused_by_name(minke, capped, name):
    make, limit = PAST_LIMITS[name]
    assert f"limit of {limit}" in capped("lint", minke.write("a.yaml", make()), status=[1])


@pytest.mark.parametrize("name", ["aliases", "json-nesting", "repetitions"])
@pytest.mark.parametrize("command", ["compile", "explain", "routes", "status", "test", "diff"])
def test_every_command_refuses_it(minke, capped, command, name):
    make, limit = PAST_LIMITS[name]
    minke.write("a.yaml", make())
    assert f"limit of {limit}" in capped(*COMMANDS[command], "a.yaml", status=[1, 2])


@pytest.mark.parametrize("name", ["aliases", "json-nesting", "scalar"])
def test_cases_and_settings_have_the_same_limits(minke, capped, name):
    make, limit = PAST_LIMITS[name]
    minke.write("a.yaml", make())
    assert f"limit of {limit}" in capped("test", "a.yaml", "good.yaml", status=[2])
    assert f"limit of {limit}" in capped("lint", "good.yaml", "--config", "a.yaml", status=[2])


def test_a_deep_baseline_is_refused(minke, capped):
    minke.write("a.json", '{"version": ' + "[" * 1_000_000 + "]" * 1_000_000 + ', "findings": []}')
    assert "is no baseline" in capped("lint", "good.yaml", "--baseline", "a.json", status=[2])


@pytest.mark.parametrize("make, cause", [
    (os.mkfifo, "only regular files"),
    (lambda path: path.symlink_to("/dev/zero"), "only regular files"),
    (lambda path: path.symlink_to(path.name), "symbolic links"),
    (lambda path: path.touch() or os.truncate(path, (1 << 30) + 1), "limit of 1024 MiB"),
])
def test_what_is_no_ordinary_file_is_refused(minke, capped, make, cause):
    minke.write("k8s/good.yaml", GOOD)
    make(minke.folder / "k8s/odd.yaml")
    for words in COMMANDS.values():
        said = capped(*words, "k8s", status=[2])
        assert "k8s/odd.yaml" in said and cause in said


def test_a_huge_artifact_is_refused_unread(minke, capped):
    capped("compile", "good.yaml", "-o", "out.minke", "--target", "portable", status=[0])
    os.truncate(minke.folder / "out.minke", 3 << 30)
    assert "limit of 2048 MiB" in capped("inspect", "out.minke", status=[2])


def test_a_device_is_no_input(capped):
    for words in *COMMANDS.values(), ["lint", "good.yaml", "--config"], ["lint", "good.yaml", "--baseline"]:
        assert "it is a device" in capped(*words, "/dev/zero", status=[2])
    assert "it is a device" in capped("test", "/dev/zero", "good.yaml", status=[2])


def test_a_regex_past_the_state_budget_still_routes(minke, capped):
    minke.write("a.yaml", ingress("a", "Regex /.*a.{30} odd", "Prefix / web"))
    assert "state budget" in capped("lint", "a.yaml", status=[0])
    capped(*COMMANDS["compile"], "a.yaml", status=[0])
    assert "default/odd" in capped("explain", "example.com/" + "a" * 31, "out.minke", status=[0]).splitlines()[0]


LARGE = {
    "paths": lambda: [ingress("a", *(f"Exact /{n} web" for n in range(50_000)))],
    "hosts": lambda: [ingress(f"a{n}", "Exact /7 web", host=f"{n or ''}example.com") for n in range(50_000)],
}


@pytest.mark.parametrize("name", LARGE)
def test_50000_work_in_every_command(minke, capped, name):
    write_list(minke, "a.json", LARGE[name]())
    minke.write("more.yaml", ingress("0", "Exact /7 other"))
    assert "no findings" in capped("lint", "a.json", status=[0])
    capped(*COMMANDS["compile"], "a.json", status=[0])
    assert "default/web" in capped(*COMMANDS["explain"], "out.minke", status=[0]).splitlines()[0]
    assert capped("routes", "out.minke", status=[0]).count("Exact") == 50_000
    assert "example.com: 1 change" in capped("diff", "--onto", "a.json", "more.yaml", status=[1])


def test_many_tables_of_one_ingress(minke, capped):
    numbers = range(8000)
    write_list(minke, "a.json", [
        *(ingress(f"a{n}", "Prefix / gone", host=None, ingressClassName="alb", tls=[{"secretName": "gone"}])
          for n in numbers),
        *(service(f"s{n}") for n in numbers), secret("other")])
    assert "16000 warnings" in capped("lint", "a.json", status=[0])


def test_many_classes_of_ingress_nginx(minke, capped):
    numbers = range(6000)
    write_list(minke, "a.json", [
        *(ingress_class(f"c{n}", "k8s.io/ingress-nginx") for n in numbers),
        *(ingress(f"a{n}", "Prefix / web", ingressClassName=f"c{n}") for n in numbers),
        *(ingress(f"b{n}", f"Prefix /{n} web") for n in numbers)])
    assert "no findings" in capped("lint", "a.json", status=[0])


def test_many_copies_of_one_object(minke, capped):
    write_list(minke, "a.json", [ingress("a", f"Exact /{n} web") for n in range(20_000)])
    assert "20000 routes" in capped(*COMMANDS["compile"], "a.json", "--skip-invalid", status=[0])


def test_a_far_rival_is_explained(minke, capped):
    write_list(minke, "a.json", [ingress("a", "Prefix /x web", *(f"Exact /{n} web" for n in range(2000))),
                                 ingress("b", "Exact /x web")])
    assert "comes first by name" in capped("lint", "a.json", status=[0])


def test_diff_says_when_wildcards_overlap_in_too_many_ways(minke, capped):
    hosts = [host for n in range(2000) for host in (f"*.h{n}.test", f"h{n}.*")]
    minke.write("a.yaml", kong_service("k", "web"), kong_route("r", "k", "/", hosts=hosts))
    assert "limit of 100000 pairs" in capped("diff", "good.yaml", "a.yaml", status=[1])
