import gc
from contextlib import ExitStack
from functools import partial

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.runner import run_scrapy  # noqa: E402
from tests.support.server import Server  # noqa: E402


@pytest.fixture
def scrapy(tmp_path):
    """Runs `scrapy` with the given arguments in the test's own folder."""
    return partial(run_scrapy, cwd=tmp_path)


@pytest.fixture(scope="module")
def serve():
    """Starts a `Server` for a site. It stops when the module's tests end."""
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(Server(*arguments, **options))


def pytest_configure():
    gc.set_threshold(200_000)  # The modules and caches of all tests make collections slow.


def pytest_collection_finish():
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    """Where every service is meant to be installed, a skipped test is a check that was lost."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
