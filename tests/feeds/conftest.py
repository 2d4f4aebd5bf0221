import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest

from redundancy_spiders.feeds.store.database import connect
from redundancy_spiders.wrappers.files import save_wrapper
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import Rule


def field(name, **options):
    return Field(rules=(Rule(f"//*[@class='{name}']"),), **options)


WRAPPER = Wrapper(
    site="shop",
    domain="films",
    method="auto",
    attributes={
        "title": field("title"),
        "genre": field("genre", is_list=True),
        "year": field("year", type="year"),
        "price": field("price", type="money"),
    },
)


@pytest.fixture
def wrapper():
    return WRAPPER


@pytest.fixture
def film_page():
    return lambda title, year=1979: (
        f"<h1 class=title>{title}</h1><i class=genre>War</i><i class=genre>Drama</i>"
        f"<b class=year>{year}</b><p class=price>€9.50</p>"
    )


@pytest.fixture
def crawl_arguments(tmp_path, film_page):
    """The start of a crawl of two films in a folder, or of another source."""
    (tmp_path / "pages").mkdir()
    for number, title in enumerate(["=Amélie|2", "1917"]):
        (tmp_path / "pages" / f"{number}.html").write_text(film_page(title), encoding="utf-8")
    save_wrapper(WRAPPER, tmp_path / "shop.json")
    return lambda source="pages": [
        "crawl",
        "site",
        "-a",
        f"source={source}",
        "-a",
        "wrapper=shop.json",
    ]


@pytest.fixture(scope="session")
def postgresql():
    """Starts a PostgreSQL server on loopback, and gives a function that makes it look empty."""
    psycopg = pytest.importorskip("psycopg")
    found = [shutil.which("pg_ctl"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))]
    if not (pg_ctl := next(filter(None, found), None)):
        pytest.skip("PostgreSQL is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    user = "postgres" if os.geteuid() == 0 else None  # The server will not run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [pg_ctl, "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True)

        control(
            "init", "-o", "--auth=trust --username=tester --encoding=UTF8 --no-locale --no-sync"
        )
        control("start", "-l", f"{folder}/log", "-o", f"-F -h 127.0.0.1 -p {port} -k {folder}")
        url, numbers = f"postgresql://tester@127.0.0.1:{port}/postgres", count()

        def new_schema():
            """A database of its own would be hundreds of files to write and to delete."""
            name = f"items_{next(numbers)}"
            with psycopg.connect(url, autocommit=True) as connection:
                connection.execute(f"CREATE SCHEMA {name}")
                connection.execute(f"ALTER ROLE tester SET search_path = {name}")
            return url

        try:
            yield new_schema
        finally:
            control("stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.service)])
def store_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/output/items.db"
    return request.getfixturevalue("postgresql")()


@pytest.fixture
def engine(store_url):
    engine = connect(store_url)
    yield engine
    engine.dispose()
