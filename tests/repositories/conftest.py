import functools
import http.server
import shutil
import subprocess
import threading

import pytest

from support import ROOT, git, program

LAYOUTS = ROOT / "testdata/repositories"


class Server(http.server.ThreadingHTTPServer):
    """Serves a folder and its git repositories on loopback, and remembers what was asked for."""

    def __init__(self, folder):
        self.folder, self.requests = folder, []
        requests = self.requests

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_request(self, *_):
                requests.append(self.path)

            def do_GET(self):
                path, is_git, _ = self.path.partition("/info/refs")
                if not is_git:
                    return super().do_GET()
                refs = git(folder, "upload-pack", "--stateless-rpc", "--advertise-refs", "." + path)
                self.answer_git("advertisement", b"001e# service=git-upload-pack\n0000" + refs)

            def do_POST(self):
                command = ["git", "upload-pack", "--stateless-rpc", "." + self.path.removesuffix("/git-upload-pack")]
                wanted = self.rfile.read(int(self.headers["Content-Length"]))
                self.answer_git("result", subprocess.run(command, cwd=folder, input=wanted, capture_output=True).stdout)

            def answer_git(self, kind, body):
                self.send_response(200)
                self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
                self.end_headers()
                self.wfile.write(body)

        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}"


@pytest.fixture(scope="session")
def packaged_charts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("charts")
    for words in (["package", LAYOUTS / "remote/search"], ["repo", "index", "."]):
        subprocess.run([program("helm"), *words], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def server(packaged_charts, tmp_path_factory):
    folder = shutil.copytree(packaged_charts, tmp_path_factory.mktemp("served"), dirs_exist_ok=True)
    with Server(folder) as running:
        threading.Thread(target=running.serve_forever, args=[0.02], daemon=True).start()
        yield running
        running.shutdown()


class Repository:
    """A git repository in minke's working folder."""

    def __init__(self, minke, server):
        self.minke, self.server, self.folder = minke, server, minke.folder
        git(self.folder, "init")

    def take(self, layout):
        shutil.copytree(LAYOUTS / layout / "files", self.folder, dirs_exist_ok=True)
        for path in self.folder.rglob("*.yaml"):
            path.write_text(path.read_text().replace("CHART_SERVER", self.server.url))
        self.commit()

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new, 1))

    def commit(self, message="Change"):
        git(self.folder, "add", "-A")
        git(self.folder, "commit", "-m", message)

    def line(self, finding):
        """The line that a finding points at."""
        return (self.folder / finding["file"]).read_text().splitlines()[finding["line"] - 1].strip()


@pytest.fixture
def repo(minke, server, tmp_path_factory, monkeypatch):
    program("kustomize")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return Repository(minke, server)
