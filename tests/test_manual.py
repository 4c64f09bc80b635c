"""Help, manual pages, completions and docs say what the program does."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess

import pytest

from cluster.fake_cluster import FakeCluster
from installed import check_links
from support import BUILD, ROOT, git, ingress, program, with_minke

DOCS = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*DOCS, *sorted(ROOT.glob("man/*.scd"))]


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][\w-]*", text))


@pytest.fixture
def helps(minke):
    listing = minke("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    names = [line.split()[0] for line in listing.splitlines()]
    assert len(names) >= 11
    return {name: minke(name, "--help").stdout for name in names}


def own_flags(help_text):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_text, re.MULTILINE))


def test_every_flag_is_in_its_commands_page_and_is_described(helps):
    common = (ROOT / "man/minke.1.scd").read_text()
    for name, text in helps.items():
        page = (ROOT / f"man/minke-{name}.1.scd").read_text()
        described = flags_in("\n".join(re.findall(r"^\*-.*(?=\n\t)", page + common, re.MULTILINE)))
        assert own_flags(text) - (flags_in(page) & described) == set(), name
        assert flags_in(page.split("# OPTIONS")[1].split("# EXIT")[0]) - flags_in(text) == set(), name
        assert f"*minke-{name}*(1)" in common
        examples = [line.strip() for line in text.split("Examples:\n")[1].splitlines()]
        assert examples and all(f"minke {name}" in example and example in page for example in examples)


@pytest.mark.parametrize("source", sorted(ROOT.glob("man/*.scd")), ids=lambda path: path.stem)
def test_a_page_passes_mandoc_and_has_examples(source):
    done = subprocess.run([program("mandoc"), "-T", "lint", BUILD / "share" / source.stem],
                          capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert "# EXAMPLES" in source.read_text()


@pytest.mark.parametrize("line, advice", [
    ("expalin", "did you mean explain?"), ("--verison", "did you mean --version?"),
    ("--profile minke lint", "the command comes first"), ("lint --fromat=json", "did you mean --format?"),
    ("lint -o json", "--format chooses"), ("routes -f .", "need no flag"), ("routes -A", "all namespaces are taken"),
    ("explain k8s a/b", "the URL, which comes first"), ("compile --allow-empty -o a/b", "make its folder"),
    ("lint --allow-empty --write-baseline -", "goes to a file"), ("lint . --onto ''", "--onto: the value is empty"),
    ("routes --json", "did you mean --format json?"), ("lint --strict", "--fail-on warning"),
    ("diff HEAD k8s", "goes after --base"), ("lint --severity dead=off", "--list-rules"),
    ("explain -X post example.com", "in capitals"), ("lint --class a,b", "repeat the flag"),
    ("lint -n a,b", "repeat the flag"),
])
def test_a_slip_gets_advice(minke, line, advice):
    (minke.folder / "k8s").mkdir()
    assert advice in minke(*shlex.split(line), status=2).stderr


def test_a_pipe_in_the_place_of_the_settings_is_not_waited_for(minke):
    os.mkfifo(minke.folder / ".minke.yaml")
    assert "--no-config" in minke("lint", ".", status=2).stderr


def test_the_version(minke):
    assert re.fullmatch(r"minke \d+\.\d+\.\d+\n", minke("--version").stdout)


@pytest.mark.parametrize("variables, coloured", [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_needs_a_terminal_that_wants_it(variables, coloured):
    screen, terminal = os.openpty()
    subprocess.run([BUILD / "minke", "expalin"], stderr=terminal, env={"TERM": "xterm", **variables})
    assert os.read(screen, 1) == (b"\x1b" if coloured else b"e")
    os.close(screen)
    os.close(terminal)


def test_bash_completes_commands_flags_and_choices():
    def complete(line):
        script = f"""source <(minke completions bash); COMP_WORDS=({line}); COMP_CWORD={len(line.split()) - 1}
                     _minke; echo "${{COMPREPLY[@]}}" """
        return subprocess.run(["bash", "-c", script], env=with_minke(), capture_output=True, text=True).stdout.split()
    assert complete("minke expl") == ["explain"]
    assert complete("minke compile --skip") == ["--skip-invalid"]
    assert complete("minke lint --profile k") == ["kubernetes"]


def test_fish_completes_commands_flags_and_choices(tmp_path):
    script = "minke completions fish | source; complete -C 'minke expl'; complete -C 'minke lint --profile k'"
    done = subprocess.run([program("fish"), "-c", script], env={**with_minke(), "HOME": str(tmp_path)},
                          capture_output=True, text=True)
    assert [line.split("\t")[0] for line in done.stdout.splitlines()] == ["explain", "kubernetes"]


def test_zsh_completes_commands_flags_and_choices(minke):
    (minke.folder / "_minke").write_text(minke("completions", "zsh").stdout)
    # zsh completes only on a terminal.
    script = r"""zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; minke() { echo "got $*." }'
        zpty -w shell $'minke expl\t--prof\tk\t'
        zpty -r shell output '*got [a-z]*.*'; echo $output"""
    done = subprocess.run([program("zsh"), "-fc", script], cwd=minke.folder, capture_output=True, text=True,
                          timeout=300)
    assert "got explain --profile kubernetes." in done.stdout


@pytest.mark.parametrize("page", DOCS, ids=lambda path: path.name)
def test_links_in_the_docs_lead_somewhere(page):
    check_links(page)


def test_the_index_names_every_page():
    index = (ROOT / "docs/README.md").read_text()
    assert {page.name for page in ROOT.glob("docs/*.md") if f"]({page.name}" not in index} == {"README.md"}


def commands_in(text):
    """The command lines of a page's code blocks that run minke."""
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        for line in re.sub(r"(\\|(\|))\n", r"\2 ", block).splitlines():
            if language in ("", "sh", "console") and re.match(r"(\$ )?(.*\| )?minke [a-z]", line):
                yield line.removeprefix("$ ")


def test_commands_in_the_docs_use_flags_that_exist(helps):
    checked = 0
    for page in PAGES:
        for line in commands_in(page.read_text()):
            for name, rest in re.findall(r"(?:^|[|&] )minke (\w+)([^|&#]*)", line):
                assert flags_in(rest) <= own_flags(helps[name]), f"{page.name}: {line}"
                checked += 1
    assert checked > 50


@pytest.fixture
def repository(minke):
    """What the docs take for granted, beside a fake cluster. Gives the environment."""
    shutil.copytree(ROOT / "examples", minke.folder / "examples")
    for folder in ("k8s", "teams", "old", "new", "extra", "chart/templates", "overlays/prod"):
        shutil.copytree(ROOT / "examples/shop", minke.folder / folder)
    shutil.copy(ROOT / "examples/shop/api.yaml", minke.folder / "extra/ingress.yaml")
    minke.write("new/nginx.yaml", ingress("old", "Prefix / web", ingressClassName="nginx"))
    minke.write("chart/Chart.yaml", {"apiVersion": "v2", "name": "shop", "version": "1.0.0"})
    minke.write("overlays/prod/kustomization.yaml", {"resources": ["api.yaml"]})
    minke("compile", "k8s", "-o", "routes.minke")
    minke.write("routes.test.yaml", minke("test", "--generate", "k8s").stdout)
    for step in (["init"], ["add", "k8s"], ["commit", "-m", "Start"], ["branch", "origin/main"]):
        git(minke.folder, *step)
    for folder in (".zfunc", ".config/fish/completions"):
        (minke.folder / folder).mkdir(parents=True)
    with contextlib.closing(FakeCluster(minke.folder)) as cluster:
        cluster.apply(ingress("shop/web", "Prefix / web", host="shop.example.com", ingressClassName="minke"))
        yield {**os.environ, **cluster.env, "PATH": f"{BUILD}:{cluster.env['PATH']}", "HOME": str(minke.folder)}


# The tutorial's commands depend on each other, so test_tutorial.py runs them.
@pytest.mark.parametrize("page", [page for page in PAGES if list(commands_in(page.read_text()))
                                  and page.name != "tutorial.md"], ids=lambda path: path.name)
def test_commands_in_the_docs_run(minke, repository, page):
    (empty := minke.folder / "empty").mkdir()
    for line in commands_in(page.read_text()):
        if line.startswith("minke serve") or line.startswith("minke sync"):
            # These would take ports and run for ever. They read all their flags, and then miss a file or kubectl.
            done = subprocess.run(["/bin/bash", "-c", line.replace(" &", "")], cwd=empty, env={"PATH": BUILD},
                                  capture_output=True, text=True, timeout=300)
            assert re.search("error: cannot (load|write|run kubectl)", done.stderr), f"{line}\n{done.stderr}"
        elif not re.search(r"--gateway |--against|^kubectl ", line):  # These need a gateway, or a real cluster.
            for tool in re.findall(r"\b(helm|kustomize|jq) ", line):
                program(tool)
            done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=minke.folder, env=repository,
                                  capture_output=True, text=True)
            assert done.returncode in (0, 1) and not re.search("^(Error|bash)", done.stderr), f"{line}\n{done.stderr}"
