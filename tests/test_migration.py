"""minke diff from the profile ingress-nginx to another, held to brute force."""

import itertools
import random
import re
from urllib.parse import urlsplit

import pytest

from route_samples import NGINX
from support import ROOT, ingress

MIGRATE = ("--old-profile", "ingress-nginx", "--new-profile", "kubernetes")
HOSTS = ["a.test", "a.test", "*.test", None]
PATHS = ["/", "/a", "/a/", "/ab", "/a/b", "/b", "/A", "/a%25"]
REGEXES = ["/a(/|$)(.*)", "/[ab]+$", "/a|/b", "/a.b"]
SETTINGS = [{}, {}, {}, {}, {"use-regex": "true"}, {"rewrite-target": "/x"}, {"rewrite-target": "/x/$2"},
            {"app-root": "/a"}, {"server-alias": "b.test,*.b.test"}, {"force-ssl-redirect": "true"},
            {"canary": "true", "canary-weight": "10"}, {"permanent-redirect": "https://new.test"}]
URLS = [f"{scheme}://{host}/{''.join(letters)}" for scheme in ["http", "https"]
        for host in ["a.test", "b.test", "c.test", "c.b.test", "other.example"]
        for length in range(4) for letters in itertools.product("abA/", repeat=length)]
URLS += [f"http://{host}/{''.join(parts)}" for host in ["a.test", "c.test", "other.example"]
         for length in range(1, 4) for parts in itertools.product(["a", "b", "/", "%2f", "%25"], repeat=length)
         if "%" in "".join(parts)]


def random_ingress(rng, number):
    paths = [f"{kind} {rng.choice(PATHS + REGEXES * (kind == 'Regex'))} s{number}{i}"
             for i, kind in enumerate(rng.choices(["Exact", "Prefix", "Regex"], k=rng.randint(1, 3)))]
    return ingress(f"i{number}", *paths, host=rng.choice(HOSTS), default=f"d{number}" if rng.random() < 0.2 else None,
                   annotations={NGINX + key: value for key, value in rng.choice(SETTINGS).items()})


def outcomes(minke, urls, profile):
    cases = "".join(f'- {{url: "{url}", expect: {{status: 599}}}}\n' for url in urls)
    report = minke.json("test", minke.write("cases.yaml", "cases:\n" + cases), "k8s", "--profile", profile)
    return [case["outcome"] for case in report["cases"]]


def fate(outcome):
    """What a client or a backend can see. Having no route is one fate, whatever its status."""
    if outcome["status"] or outcome.get("refused"):
        return outcome["status"], outcome.get("location")
    return outcome["backend"]["name"], outcome["upstream"], outcome.get("canary", {}).get("summary")


def pair(old, new):
    """What a change is grouped by."""
    return tuple((outcome["status"], outcome["backend"]["name"] if outcome["upstream"] else None)
                 for outcome in (old, new))


@pytest.mark.parametrize("seed", range(12))
def test_it_misses_no_change_and_invents_none(minke, seed):
    rng = random.Random(seed)
    minke.write("k8s/a.yaml", *(random_ingress(rng, i) for i in range(rng.randint(1, 4))))
    report = minke.json("diff", "k8s", "k8s", *MIGRATE)
    changes = report["changes"]
    urls = [change["example"]["url"] for change in changes] + URLS
    old, new = outcomes(minke, urls, "ingress-nginx"), outcomes(minke, urls, "kubernetes")

    for change, before, after in zip(changes, old, new):
        assert (fate(change["old"]), fate(change["new"])) == (fate(before), fate(after)) and fate(before) != fate(after)
    if old[0].get("refused"):
        assert [change["scope"] for change in changes] == ["all-hosts"]
        return
    for url, before, after in list(zip(urls, old, new))[len(changes):]:
        if fate(before) != fate(after):
            scopes = ["host", "other-hosts"] + ["escaped-paths"] * ("%" in url)
            about_it = [c for c in changes if c["scope"] in scopes
                        if c["host"] in (urlsplit(url).hostname, None) or c["host"].startswith("*")]
            assert pair(before, after) in [pair(c["old"], c["new"]) for c in about_it
                                           if url.split(":")[0] in c["schemes"]], url


def test_the_guide_shows_real_output(minke):
    blocks = re.findall(r"```(\w*)\n(.*?)```", (ROOT / "docs/migrating.md").read_text(), re.S)
    minke.write("k8s/shop.yaml", next(text for kind, text in blocks if kind == "yaml"))
    sessions = [text.split("\n", 1) for kind, text in blocks if kind == "console"]
    assert len(sessions) >= 3
    for command, shown in sessions:
        assert minke(*command.split()[2:], status=None).stdout == shown
