from datetime import UTC, datetime

import pytest
import sqlalchemy as sql

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.store.database import connect
from redundancy_spiders.feeds.store.rows import Store
from redundancy_spiders.wrappers.identity import ItemKeys
from tests.support.server import Reply

# The table as the first release made it, and the key that it gave the page at ALIEN.
FIRST_LAYOUT = """
    CREATE TABLE films (
        _key VARCHAR(32) NOT NULL, url TEXT, site TEXT, title TEXT, genre {json}, year INTEGER,
        price NUMERIC, _price_currency TEXT, PRIMARY KEY (_key)
    )
"""
ALIEN = {"url": "http://films.test/1", "site": "shop", "title": "Alien", "genre": ["War"]}
ALIEN_KEY = "32227f8f3b659d8a051042c96b48e63c"


@pytest.fixture
def released(engine):
    json = "JSON" if engine.name == "sqlite" else "JSONB"
    with engine.begin() as connection:
        connection.exec_driver_sql(FIRST_LAYOUT.format(json=json))
        connection.exec_driver_sql(
            f"INSERT INTO films VALUES ('{ALIEN_KEY}', '{ALIEN['url']}', 'shop', 'Alien', "
            "'[\"War\"]', 1979, 9.5, '€'), ('b', 'b', 'shop', 'Heat', NULL, 1995, 7, '€'), "
            "('c', 'c', 'other', 'Ran', NULL, 1985, 8, '€')"
        )
    return engine


def ask(engine, query):
    with engine.connect() as connection:
        return connection.execute(sql.text(query)).all()


def write(store, *items):
    keys = ItemKeys()
    store.write({keys.key(item): item for item in items})


def test_a_version_is_kept_for_each_change_and_for_no_other_crawl(engine):
    offer = {"link": "car/1", "tags": ("new",), "rating": 0.1 + 0.2, "code": 10**17 + 1}
    for page, price in enumerate([900, 900.0, 850.5, 900, 900]):
        write(Store(engine, "cars"), offer | {"url": f"list/{page}", "price": price})
    history = ask(engine, "SELECT price, _since FROM cars_history ORDER BY _revision")
    assert [price for price, _ in history] == [900, 850.5, 900]
    [(url, first, changed, last)] = ask(
        engine, "SELECT url, _first_seen, _last_changed, _last_seen FROM cars"
    )
    assert (url, first, changed) == ("list/4", history[0][1], history[-1][1])
    assert first < changed < last


def test_a_record_is_gone_only_after_a_complete_crawl_of_its_source(
    scrapy, crawl_arguments, serve, film_page, tmp_path
):
    pages = {f"/film/{n}": film_page(f"Film {n}") for n in range(8)}
    site = serve(pages | {"/": "".join(f"<a href={path}>Film</a>" for path in pages)})
    engine = connect(str(tmp_path / "items.db"))

    def gone_after(*options):
        settings = ["-s", "STORE=items.db", "-s", "RETRY_TIMES=0"]
        result = scrapy(*crawl_arguments(site.url), *settings, *options)
        assert result.returncode == 0, result.stderr
        return ask(engine, "SELECT title FROM films WHERE _gone IS NOT NULL")

    assert gone_after() == []
    site.site |= {"/film/1": None, "/film/2": Reply(status=500)}
    assert gone_after() == []
    site.site["/film/2"] = pages["/film/2"]
    assert gone_after("-s", "CLOSESPIDER_ITEMCOUNT=1") == []
    assert gone_after("-a", "deny=film/3") == []
    assert gone_after() == [("Film 1",)]
    site.site |= pages
    assert gone_after() == []
    engine.dispose()


def test_the_first_releases_database_is_migrated_whole(released, wrapper):
    started, store = datetime.now(UTC), Store(released, "films", wrapper, "source")
    write(store, ALIEN | {"price": 8})
    history = (
        "SELECT title, year, price, _since IS NULL FROM films_history ORDER BY title, _revision"
    )
    assert ask(released, history) == [
        ("Alien", 1979, 9.5, True),
        ("Alien", 1979, 8, False),
        ("Heat", 1995, 7, True),
        ("Ran", 1985, 8, True),
    ]
    assert ask(released, "SELECT count(*), count(_first_seen) FROM films") == [(3, 0)]
    assert store.mark_gone(started) == 0
    assert store.mark_gone(started, "shop") == 1
    assert ask(released, "SELECT title FROM films WHERE _gone IS NOT NULL") == [("Heat",)]


def test_a_migration_that_fails_changes_nothing(released, wrapper):
    @sql.event.listens_for(released, "before_cursor_execute")
    def fill_the_disk(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO films_history"):
            raise OSError("No space left on device")

    before = ask(released, "SELECT * FROM films")
    with pytest.raises(UserError, match="No space left"):
        write(Store(released, "films", wrapper), ALIEN)
    assert ask(released, "SELECT * FROM films") == before
    assert sql.inspect(released).get_table_names() == ["films"]
