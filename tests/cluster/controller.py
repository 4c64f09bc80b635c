"""A running `minke sync`."""

import os
import subprocess
import time
from pathlib import Path

from support import BUILD


def eventually(condition, describe=lambda: "", patience=90):
    """kubectl and the API server are slow on a busy machine. Only a failing test waits this long."""
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.03)
    return result


class Sync:
    def __init__(self, stage, env, *flags, artifact=None):
        self.minke = stage.minke
        self.artifact = artifact or stage.new_path("minke")
        self.log_path = stage.new_path("log")
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen([BUILD / "minke", "sync", "-o", self.artifact, *map(str, flags)],
                                            cwd=stage.folder, env={**os.environ, **env}, stderr=log)
        self.killed = False
        stage.cleanup.callback(self.stop)

    @property
    def log(self):
        return self.log_path.read_text()

    def until(self, condition):
        def check():
            assert self.process.poll() is None, self.log
            return condition()
        return eventually(check, lambda: self.log)

    def until_logged(self, text):
        self.until(lambda: text in self.log)

    def fate(self, url):
        """The name of the Service that gets the request, or the gateway's own status. None if nothing listens."""
        if not self.artifact.exists():
            return None
        outcome = self.minke.json("explain", url, self.artifact)
        return None if outcome.get("closed") else outcome["status"] or outcome["backend"]["name"]

    def until_routed(self, url, fate):
        self.until(lambda: self.fate(url) == fate)

    def processes(self):
        children = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [self.process.pid, *(int(pid) for path in children for pid in path.read_text().split())]

    def kill(self):
        self.killed = True
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            assert self.process.wait(60) == 0 or self.killed, self.log
        finally:
            self.process.kill()
