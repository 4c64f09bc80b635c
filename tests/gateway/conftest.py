import contextlib
import os

import pytest

from gateway.harness import Stage


@pytest.fixture
def stage(tmp_path):
    """MINKE_SERVE_FLAGS runs every scenario under other flags, such as another --io."""
    with contextlib.closing(Stage(tmp_path, os.environ.get("MINKE_SERVE_FLAGS", "").split())) as made:
        yield made


@pytest.fixture
def backend(stage):
    return stage.backend()


@pytest.fixture
def gateway(stage, backend):
    return stage.gateway(backend)


@pytest.fixture
def client(gateway):
    return gateway.connect()
