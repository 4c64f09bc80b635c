"""Whatever people write in names, paths, annotations and file names stays text, in every output."""

import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest

from support import BUILD, Minke, ingress, program

CONTROLS = "\x1b]0;x\x07\x1b[2J\r\n::error::x\n\x08\x7f\x9b\x85\u2028\u202e\u2066\u061c\u200b\ufffe"
MARKUP = "<img src=x>&lt;]]>\"'`|\\|[a](http://a.test)@all**b**%0A{0}"
NASTY = CONTROLS + MARKUP
FILE = "a" + NASTY.replace("/", "") + os.fsdecode(b"\xff\xc3") + ".yaml"
DISTURBING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\u061c\u200b\ufffe]|^ *::error::x", re.M)
NGINX = "nginx.ingress.kubernetes.io/"

# Kubernetes takes the first two, and refuses the last.
OBJECTS = [
    ingress("a", f"Exact /e{NASTY} web", f"Exact /e{NASTY} dead", f"Regex /r\\Q{NASTY}\\E web",
            annotations={NGINX + "upstream-vhost": NASTY, NGINX + "app-root": "/" + NASTY}),
    ingress("b", "Prefix / web", host="b.test", annotations={NGINX + "permanent-redirect": "http://b.test/" + NASTY}),
    ingress(f"{NASTY.replace('/', '')}/c{CONTROLS}", "Prefix /c " + CONTROLS.replace(":", ""), host=None,
            annotations={NGINX + NASTY: NASTY, "minke.org/priority": NASTY}, labels={NASTY: NASTY}, **{NASTY: 1}),
]

FORMATS = {
    "lint k8s": ["text", "json", "sarif", "junit", "github", "gitlab"],
    "status k8s": ["text", "json"],
    "explain example.com/e k8s --skip-invalid": ["text", "json"],
    "explain b.test k8s --skip-invalid --profile ingress-nginx": ["text", "json"],
    "routes k8s --skip-invalid": ["text", "json", "dot", "mermaid"],
    "routes k8s --skip-invalid --profile ingress-nginx": ["text", "json", "dot", "mermaid"],
    "routes routes.minke": ["text", "json"],
    "test cases.yaml k8s --skip-invalid": ["text", "json", "junit"],
    "diff k8s plain.yaml --skip-invalid": ["text", "json", "markdown"],
    "diff k8s k8s --skip-invalid --old-profile ingress-nginx": ["text", "json", "markdown"],
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs minke among those files, checks both streams, and gives them."""
    minke = Minke(tmp_path_factory.mktemp("text"))
    minke.write(f"k8s/{FILE}", *OBJECTS)
    minke.write("plain.yaml", ingress("a", "Prefix /plain web"))
    minke.write("cases.yaml", {"cases": [{"name": NASTY, "url": "example.com/e", "expect": {"path": NASTY}}]})

    def run(*args):
        done = subprocess.run([BUILD / "minke", *args], cwd=minke.folder, stdin=subprocess.DEVNULL, capture_output=True)
        output, errors = done.stdout.decode(), done.stderr.decode()
        assert done.returncode in (0, 1, 2) and not DISTURBING.search(output + errors), output + errors
        return output, errors
    run("compile", "k8s", "--skip-invalid", "-o", "routes.minke", "--target", "portable")
    return run


@pytest.mark.parametrize("line, form", [(line, form) for line, forms in FORMATS.items() for form in forms])
def test_each_output_is_well_formed_and_disturbs_no_terminal(run, line, form):
    output, errors = run(*line.split(), "--format", form)
    assert re.search(r"x1b|u001b", output), errors
    if form in ("json", "sarif", "gitlab"):
        json.loads(output)
    elif form == "junit":
        tags = {element.tag for element in ElementTree.fromstring(output).iter()}
        assert tags <= {"testsuites", "testsuite", "testcase", "failure", "skipped", "system-out"}
    elif form == "github":
        assert all(re.match(r"::\w+ file=[^:,]+,line=[\w=,]+ [a-z-]+::", row) for row in output.splitlines())
    elif form == "markdown":
        html = subprocess.run([program("cmark-gfm"), "--unsafe", "-e", "table", "-e", "autolink"], input=output,
                              capture_output=True, text=True, check=True).stdout
        assert not re.search(r"img|@all|a\.test|\|", re.sub("<code>[^<]*</code>", "", html))


def test_json_loses_nothing_by_its_escapes(run):
    listing = json.loads(run("routes", "routes.minke", "--format", "json")[0])
    [route, *_] = next(listed["routes"] for listed in listing["sets"] if listed["host"] == "example.com")
    assert (route["path"], route["file"]) == ("/e" + NASTY, "k8s/" + os.fsencode(FILE).decode(errors="replace"))


def test_generated_cases_are_text_too(run):
    assert "cases:" in run("test", "--generate", "k8s", "--skip-invalid", "--profile", "ingress-nginx")[0]


@pytest.mark.parametrize("args", [
    [FILE], ["lint", FILE], ["lint", "--" + FILE], ["lint", "k8s", "--format", FILE], ["lint", "--explain", FILE],
    ["lint", "k8s", "--config", FILE], ["lint", "plain.yaml", "--write-baseline", "known" + FILE], ["inspect", FILE],
    ["routes", "plain.yaml", "--class", "a", "-l", FILE], ["explain", FILE, "plain.yaml"], ["serve", FILE],
    ["compile", "plain.yaml", "-o", FILE + ".minke", "--target", "portable"], ["test", FILE, "plain.yaml"],
], ids=lambda args: " ".join(args).replace(FILE, "X"))
def test_messages_about_the_command_line_are_text(run, args):
    assert "\\x1b" in run(*args)[1]
