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
