"""The GitHub Action on a pull request, with a shallow checkout and a fake of GitHub's API."""

import http.server
import json
import os
import subprocess
import threading

import pytest

from support import ROOT, git, program, with_minke


@pytest.fixture
def github():
    comments = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def answer(self):
            assert self.headers["Authorization"] == "Bearer secret"
            sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            if (self.command, self.path) == ("POST", "/repos/shop/fleet/issues/7/comments"):
                comments.append({"id": len(comments), "user": {"type": "Bot"}, **sent})
            elif self.command == "PATCH":
                comments[int(self.path.removeprefix("/repos/shop/fleet/issues/comments/"))].update(sent)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(comments).encode())

        do_GET = do_POST = do_PATCH = answer

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", comments
        server.shutdown()


def test_the_action_keeps_one_comment_up_to_date(repo, github, tmp_path_factory):
    url, comments = github
    program("jq")
    repo.take("overlays")
    git(repo.folder, "branch", "-M", "main")

    def push(name, old, new):
        git(repo.folder, "checkout", "-B", "change")
        repo.edit(name, old, new)
        repo.commit()
        git(repo.folder, "checkout", "-B", "merged", "main")
        git(repo.folder, "merge", "--no-ff", "--no-edit", "change")
        runner = tmp_path_factory.mktemp("runner")
        git(runner, "clone", "--depth=1", f"file://{repo.folder}", "work")
        head = git(runner / "work", "rev-parse", "HEAD").decode().strip()
        git(repo.folder, "checkout", "change")
        (runner / "event.json").write_text('{"pull_request": {"number": 7}}')
        for path in [runner / "work", *(runner / "work").rglob("*")] if os.geteuid() == 0 else []:
            os.chown(path, 1001, 1001)
        subprocess.run([ROOT / "scripts/github-action"], cwd=runner / "work", check=True, env={
            **with_minke(), "MINKE_PATHS": ".", "MINKE_TOKEN": "secret", "GITHUB_BASE_REF": "main", "GITHUB_SHA": head,
            "GITHUB_API_URL": url, "GITHUB_REPOSITORY": "shop/fleet", "GITHUB_EVENT_PATH": runner / "event.json",
            "GITHUB_STEP_SUMMARY": runner / "summary", "GITHUB_WORKSPACE": runner / "work",
            "GIT_CONFIG_GLOBAL": os.devnull})
        return (runner / "summary").read_text()

    assert "0 changes" in push("base/workload.yaml", "web:v1", "web:v2") and comments == []
    summary = push("overlays/staging/host.yaml", "staging.", "next.")
    assert "in environment `overlays/staging`" in summary and [summary in one["body"] for one in comments] == [True]
    comments[0]["id"] = 1
    comments.insert(0, {"id": 0, "user": {"type": "User"}, "author_association": "NONE", "body": comments[0]["body"]})
    push("overlays/staging/host.yaml", "next.", "staging.")
    assert ["0 changes" in one["body"] for one in comments] == [False, True]
