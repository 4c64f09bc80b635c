"""minke diff as its users run it. The proofs themselves meet brute force in compiler/prove."""

import functools
import json

import pytest

import support
from route_samples import valid
from support import ingress

API = ingress("shop/api", "Prefix /api api:8000")
BILLING = ingress("billing/invoices", "Prefix /api/billing invoices")
BILLING_FIRST = ingress("billing/invoices", "Prefix /api/billing invoices", annotations={"minke.org/priority": "1"})


def kong(**spec):
    head = {"apiVersion": "k8s.cdiscount.com/v1alpha1", "metadata": {"name": "web"}}
    route = {"kongServiceName": "web", "hosts": ["example.com"], "paths": ["/api"], **spec}
    return [{**head, "kind": "KongService", "spec": {"serviceName": "web"}},
            {**head, "kind": "KongRoute", "spec": route}]


def report(minke, *args, **options):
    done = minke("diff", *args, "--format", "json", status=None, **options)
    assert done.stdout, done.stderr
    found = valid(json.loads(done.stdout), "diff")
    assert done.returncode == (1 if found["changes"] or found["settings"] or found["unproven"] else 0)
    return found


def compare(minke, old, new, *flags):
    return report(minke, minke.write("old.yaml", *old), minke.write("new.yaml", *new), *flags)


def moves(found):
    """Each change as (example, old fate, new fate)."""
    def fate(outcome):
        return outcome["status"] or (outcome["backend"] or {}).get("name")
    return [(change["example"]["url"], fate(change["old"]), fate(change["new"])) for change in found["changes"]]


def test_a_priority_moves_exactly_one_class_of_request(minke):
    quiet = ingress("quiet", "Prefix / web", host="quiet.example.com")
    assert moves(compare(minke, [API, BILLING, quiet], [API, BILLING_FIRST, quiet])) == [
        ("http://example.com/api/billing", "api", "invoices")]
    lines = minke("diff", "old.yaml", "new.yaml", status=1).stdout.splitlines()
    assert lines[0] == "example.com: 1 change"
    assert lines[1].split()[:3] == ["GET", "/api/billing", "shop/api:8000"]
    assert "(old.yaml:" in lines[1] and "->  billing/invoices:80 (new.yaml:" in lines[1]
    assert lines[2:] == ["1 other host: proven unchanged"]


def test_a_refactoring_is_proven_unchanged(minke):
    split = [ingress("shop/a", "Exact /api api:8000"), ingress("shop/b", "Regex /api/ api:8000")]
    assert moves(compare(minke, [API], split)) == []
    assert "proven unchanged" in minke("diff", "old.yaml", "new.yaml").stdout


def test_a_hostless_rule_changes_named_wildcard_and_other_hosts(minke):
    old = [API, ingress("any", "Prefix /w web", host="*.example.com")]
    found = compare(minke, old, [*old, ingress("health", "Exact /ok health", host=None)])
    assert [(change["scope"], change["host"]) for change in found["changes"]] == [
        ("host", "example.com"), ("host", "*.example.com"), ("other-hosts", None)]
    assert {move[1:] for move in moves(found)} == {(502, "health")}


def test_methods_stripping_and_schemes_are_changes(minke):
    [change] = compare(minke, kong(), kong(methods=["GET", "POST"]))["changes"]
    assert (change["example"]["method"], change["methods"], change["old"]["status"]) == ("POST", ["POST"], 502)

    [change] = compare(minke, kong(), kong(stripPath=False))["changes"]
    assert [change[side]["upstream"]["path"] for side in ("old", "new")] == ["/", "/api"]
    assert "default/web:80 as / " in minke("diff", "old.yaml", "new.yaml", status=1).stdout

    [change] = compare(minke, kong(), kong(protocols=["https"]))["changes"]
    assert (change["schemes"], change["new"]["status"]) == (["http"], 426)


def test_a_tcp_stream_that_moves_closes_one_port_and_opens_another(minke):
    def stream(port):
        return {"apiVersion": "minke.org/v1alpha1", "kind": "IngressPoint", "metadata": {"name": "db"},
                "spec": {"type": "network", "port": port, "service": {"name": "db", "port": 5432}}}
    assert moves(compare(minke, [stream(5432)], [stream(5433)])) == [
        ("tcp://:5432", "db", None), ("tcp://:5433", None, "db")]
    assert "TCP port 5432: 1 change" in minke("diff", "old.yaml", "new.yaml", status=1).stdout


def test_a_regex_that_explodes_is_unproven_and_the_other_hosts_are_proven(minke):
    found = compare(minke, [API], [API, ingress("wild", "Regex /.*a.{30} web", host="wild.example.com")])
    assert [(doubt["host"], doubt["new_route"]["path"]) for doubt in found["unproven"]] == [
        ("wild.example.com", "/.*a.{30}")]
    assert (found["unchanged_hosts"], found["other_hosts_unchanged"]) == (1, True)


def test_artifacts_compare_as_their_manifests_do(minke):
    expected = moves(compare(minke, [API, BILLING], [API, BILLING_FIRST]))
    for side in ("old", "new"):
        minke("compile", f"{side}.yaml", "-o", f"{side}.minke", "--target", "portable")
    assert moves(report(minke, "old.minke", "new.minke")) == expected
    assert moves(report(minke, "new.yaml", "new.minke")) == []


def test_one_piped_input_serves_two_profiles(minke):
    text = (minke.folder / minke.write("in.yaml", API, BILLING)).read_text()
    assert moves(report(minke, "-", "-", "--new-profile", "kubernetes", stdin=text))[:2] == [
        ("http://example.com/", 502, 404), ("http://example.com/api/billing", "api", "invoices")]


def test_leaving_ingress_nginx_shows_its_redirect_and_keeps_odd_spellings_apart(minke):
    docs = [ingress("docs", "Prefix /docs/ docs")]
    found = compare(minke, docs, docs, "--old-profile", "ingress-nginx", "--new-profile", "kubernetes")
    assert ("http://example.com/docs", 301, "docs") in moves(found)
    assert found["unproven"] == []
    odd = [change for change in found["changes"] if change["scope"].endswith("-paths")]
    assert moves({"changes": odd}) == [
        ("http://example.com/docs%2F", "docs", 404), ("http://example.com/%2Fdocs", 301, 404),
        ("http://example.com/../docs/", 400, "docs"), ("http://example.com/docs/..;", "docs", 400),
        ("http://example.com/x/../docs/", "docs", "docs")]
    assert [odd[-1][side]["upstream"]["path"] for side in ("old", "new")] == ["/x/../docs/", "/docs/"]


def test_escapes_that_move_no_request_are_proven_and_many_that_do_are_cut_short(minke):
    flags = ("--old-profile", "kubernetes", "--new-profile", "ingress-nginx")
    root = [ingress("a", "Prefix / web", host=None), ingress("b", "Prefix / web")]
    found = compare(minke, root, root, *flags)
    assert not [change for change in found["changes"] if "example.com" in change["example"]["url"]
                and change["scope"] != "dotted-paths"]
    many = [ingress("a", *(f"Prefix /p{i} s{i}" for i in range(9)))]
    found = compare(minke, many, many, *flags)
    assert {change["new"]["backend"]["name"] for change in found["changes"]
            if change["scope"] == "escaped-paths" and change["new"]["backend"]} == {f"s{i}" for i in range(9)}
    text = minke("diff", "old.yaml", "new.yaml", *flags, status=1).stdout
    assert "3 of 9 changes" in text and text.count("%2F") == 4
    assert "1 other host: proven unchanged, but for such oddly spelt paths\n" in text


def test_a_regex_that_only_pcre_reads_is_never_proven_over(minke):
    def side(service):
        annotations = {"nginx.ingress.kubernetes.io/use-regex": "true"}
        return [ingress("a", "Regex /(?!private) web", f"Prefix /p {service}", annotations=annotations)]
    assert compare(minke, side("one"), side("two"), "--profile", "ingress-nginx")["unproven"]


def test_onto_shows_what_applying_would_change(minke):
    state, mine = minke.write("state.yaml", API, BILLING), minke.write("mine.yaml", BILLING_FIRST)
    assert moves(report(minke, "--onto", state, mine)) == [("http://example.com/api/billing", "api", "invoices")]
    minke("diff", "--onto", state, minke.write("empty.yaml", ""), status=2)


def test_markdown_keeps_users_text_inside_code(minke):
    old, new = minke.write("old.yaml", API), minke.write("a|`<b>@x.yaml", BILLING)
    lines = minke("diff", old, new, "--format", "markdown", status=1).stdout.splitlines()
    row = next(line for line in lines if "/api/billing" in line)
    assert "| `billing/invoices:80 (a\\|\\x60<b>@x.yaml:" in row
    assert row.replace("\\|", "").count("|") == 4


def test_long_markdown_is_cut_to_fit_a_comment(minke):
    many = ingress("many", *(f"Exact /{number} web" for number in range(1000)))
    text = minke("diff", minke.write("old.yaml", API), minke.write("new.yaml", API, many),
                 "--format", "markdown", status=1).stdout
    assert len(text) < 65536 and "1000 changes" in text and "too long" in text


@pytest.mark.parametrize("args", [[], ["a.yaml"], ["a.yaml"] * 3, ["a.yaml", "absent.yaml"], ["--base", "HEAD"]])
def test_wrong_usage(minke, args):
    minke.write("a.yaml", API)
    assert minke("diff", *args, status=2).stdout == ""


@pytest.fixture
def git(minke):
    """A repository whose one commit has k8s/api.yaml and k8s/billing.yaml."""
    run = functools.partial(support.git, minke.folder)
    minke.write("k8s/api.yaml", API)
    minke.write("k8s/billing.yaml", BILLING)
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        run(*step)
    return run


def test_base_reads_the_revision_and_leaves_nothing_behind(minke, git, tmp_path_factory):
    (minke.folder / "k8s/api.yaml").unlink()
    status, scratch = git("status", "--porcelain"), tmp_path_factory.mktemp("scratch")
    for path in ("k8s", "./k8s/", ".", minke.folder / "k8s"):
        found = report(minke, "--base", "HEAD", path, env={"TMPDIR": str(scratch)})
        assert [move[1:] for move in moves(found)] == [("api", 502), ("api", "invoices")]
        assert found["changes"][0]["old"]["route"]["file"] == "HEAD:k8s/api.yaml"
    assert git("status", "--porcelain") == status
    assert not list(scratch.iterdir())


def test_base_from_a_subfolder_through_a_link_and_with_a_new_folder(minke, git):
    minke.write("new/billing.yaml", BILLING)
    assert moves(report(minke, "--base", "HEAD", "new")) == [("http://example.com/api/billing", 502, "invoices")]
    (minke.folder / "new/linked").symlink_to("../k8s")
    (minke.folder / "new/billing.yaml").unlink()
    git("add", ".")
    git("commit", "-m", "Link")
    minke.folder /= "new"
    assert moves(report(minke, "--base", "HEAD", ".")) == []
    assert moves(report(minke, "--base", "HEAD~1", "../k8s")) == []


def test_base_with_onto_lays_both_sides_over_the_state(minke, git):
    minke.write("k8s/billing.yaml", BILLING_FIRST)
    found = report(minke, "--base", "HEAD", "--onto", "k8s/api.yaml", "k8s/billing.yaml")
    assert moves(found) == [("http://example.com/api/billing", "api", "invoices")]


@pytest.mark.parametrize("glob", ["k8s/api.yaml", "api.yaml"])
def test_base_excludes_from_both_sides_what_the_settings_do(minke, git, glob):
    minke.write(".minke.yaml", {"exclude": glob})
    assert moves(report(minke, "--base", "HEAD", "k8s")) == []


def test_base_names_what_is_wrong(minke, git):
    assert "no revision" in minke("diff", "--base", "nowhere", "k8s", status=2).stderr
    assert "no revision" in minke("diff", "--base=--output=x", "k8s", status=2).stderr
    assert "in the repository" in minke("diff", "--base", "HEAD", "..", status=2).stderr


@pytest.mark.parametrize("new_patch, doubted", [(BILLING, []), (BILLING_FIRST, ["new/patch.yaml", "old/patch.yaml"])])
def test_a_changed_patch_is_unproven(minke, new_patch, doubted):
    for side, patch in ("old", BILLING), ("new", new_patch):
        minke.write(f"{side}/all.yaml", API, BILLING)
        minke.write(".minke.yaml", {"no-render": True})
        minke.write(f"{side}/kustomization.yaml", "resources: [all.yaml]\npatches: [{path: patch.yaml}]\n")
        minke.write(f"{side}/patch.yaml", patch)
    assert [doubt["reason"].split()[0] for doubt in report(minke, "old", "new")["unproven"]] == doubted
