import pytest

from gateway.conftest import stage  # noqa: F401
from observe.browser import Page, start_chromium


@pytest.fixture(scope="package")
def driver():
    with start_chromium() as started:
        yield started


@pytest.fixture
def page(driver, stage):  # noqa: F811
    yield Page(driver)
    driver.get("about:blank")
    # A half-typed URL gets a 400. Anything else is a fault of the script, or a breach of its policy.
    assert [entry for entry in driver.get_log("browser") if entry["source"] != "network"] == []
