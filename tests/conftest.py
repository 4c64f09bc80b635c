"""Fixtures that every end-to-end test shares."""

import pytest

from support import Minke


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def minke(tmp_path):
    return Minke(tmp_path)
