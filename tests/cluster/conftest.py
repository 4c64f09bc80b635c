import contextlib

import pytest

from cluster.controller import Sync
from cluster.fake_cluster import FakeCluster
from cluster.objects import DEFAULT_CLASS
from gateway.harness import Stage


@pytest.fixture
def stage(tmp_path):
    with contextlib.closing(Stage(tmp_path)) as made:
        yield made


@pytest.fixture
def fake(stage):
    return stage.own(FakeCluster(stage.folder))


@pytest.fixture
def start_sync(stage, fake):
    """Without machine code, unless a test names a target."""
    fake.apply(DEFAULT_CLASS)

    def start(*flags, target=("--target", "portable"), **options):
        return Sync(stage, fake.env, *target, *flags, **options)
    return start
