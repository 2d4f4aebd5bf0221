import re
import socket
import traceback
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
import sqlalchemy as sql
from msgspec.structs import replace

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.store.database import connect
from redundancy_spiders.feeds.store.rows import Store
from redundancy_spiders.wrappers.identity import ItemKeys
from redundancy_spiders.wrappers.records import Records
from tests.support.runner import error_of


def run(engine, items, name="films", wrapper=None):
    keys = ItemKeys()
    Store(engine, name, wrapper).write({keys.key(item, wrapper): item for item in items})


def rows(engine, *columns, name="films"):
    table = sql.Table(name, sql.MetaData(), autoload_with=engine)
    with engine.connect() as connection:
        found = connection.execute(sql.select(*(table.c[column] for column in columns)))
        return sorted(map(tuple, found), key=str)


def test_a_second_crawl_updates_typed_rows(
    scrapy, crawl_arguments, store_url, engine, tmp_path, film_page
):
    for _ in range(2):
        result = scrapy(*crawl_arguments(), "-s", f"STORE={store_url}")
        assert result.returncode == 0, result.stderr
        (tmp_path / "pages" / "1.html").write_text(film_page("1917", 2019), encoding="utf-8")
    assert rows(engine, "title", "genre", "year", "price", "_price_currency") == [
        ("1917", ["War", "Drama"], 2019, 9.5, "€"),
        ("=Amélie|2", ["War", "Drama"], 1979, 9.5, "€"),
    ]


def test_a_new_attribute_adds_a_column_and_keeps_the_others(engine, wrapper):
    run(engine, [{"url": "a", "title": "Alien", "year": 1979}], wrapper=wrapper)
    run(engine, [{"url": "a", "year": None, "score": 8.5}, {"url": "b", "is_new": True}])
    assert rows(engine, "url", "title", "year", "score", "is_new") == [
        ("a", "Alien", None, 8.5, None),
        ("b", None, None, None, True),
    ]


def test_each_offer_is_one_row_in_every_run(engine):
    offer = {"url": "results", "link": None, "model": "Ka"}
    for price in (900, 800):
        run(engine, [offer, offer, offer | {"link": "car/1", "price": price}])
    assert rows(engine, "link", "price") == [("car/1", 800), (None, None), (None, None)]


def test_another_spiders_items_of_one_page_are_all_kept(engine):
    for _ in range(2):
        run(engine, [{"url": "page", "quote": "a"}, {"url": "page", "quote": "b"}, {"quote": "c"}])
    assert rows(engine, "quote") == [("a",), ("b",), ("c",)]


def test_any_name_and_text_stay_data(engine):
    text = "'); DROP TABLE x; -- %s :a 🎬"
    run(engine, [{"select": text, 'Año "%" (a)': "x\x00y", "é" * 40: "z"}], name="my-things")
    assert rows(engine, "select", "año_a", "é" * 31, name="my-things") == [(text, "xy", "z")]


@pytest.mark.parametrize(
    "names", [("ж" * 40 + "_один", "ж" * 40 + "_два"), ("Price ($)", "Price (€)"), ("a", "_gone")]
)
def test_names_that_would_share_a_column_are_refused(engine, names):
    with pytest.raises(UserError, match=f"{re.escape(names[1])}.* would both be"):
        run(engine, [dict.fromkeys(names, "x")])


def test_a_link_that_records_may_share_does_not_fold_them(engine, wrapper):
    items = [{"url": f"page/{n}", "link": "studio", "title": f"Film {n}"} for n in range(3)]
    attributes = wrapper.attributes | {"link": wrapper.attributes["title"]}
    run(engine, items, "named", replace(wrapper, attributes=attributes))
    run(engine, items, "shared", replace(wrapper, records=Records(shared_links=True)))
    assert len(rows(engine, "url", name="named")) == len(rows(engine, "url", name="shared")) == 3


def test_an_error_of_the_drivers_own_is_explained(engine):
    with pytest.raises(UserError, match=r"Cannot write to .* surrogates"):
        run(engine, [{"url": "a", "title": "\ud83d"}])


def test_a_column_of_numbers_keeps_every_digit_and_every_text(engine, wrapper):
    prices = [1234567890123456789, 2e-05, "$10 - $20", 10**25 + 1]
    items = [{"url": str(n), "price": price} for n, price in enumerate(prices)]
    run(engine, items, wrapper=wrapper)
    run(engine, [{"url": "1", "price": "01977"}, {"url": "2", "price": 15}], wrapper=wrapper)
    with engine.connect() as connection:
        stored = connection.execute(sql.text("SELECT price, _price_text FROM films ORDER BY url"))
        assert stored.all() == [
            (prices[0], None),
            (None, "01977"),
            (15, None),
            (None, str(prices[3])),
        ]


def test_a_changed_type_is_fitted_or_refused_whole(engine):
    run(engine, [{"url": "a", "genre": "War", "cast": ["Ann"], "year": 1979}])
    run(engine, [{"url": "a", "genre": ["War", "Drama"], "cast": "Bo"}])
    with pytest.raises(UserError, match=r"films\.year .* cannot hold 'soon'"):
        run(engine, [{"url": "b", "genre": "War"}, {"url": "c", "year": "soon"}])
    assert rows(engine, "genre", "cast") == [("War|Drama", ["Bo"])]


def test_someone_elses_table_is_left_alone(engine):
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE films (id INTEGER)")
    with pytest.raises(UserError, match="that no crawl made"):
        run(engine, [{"url": "a"}])
    assert [column["name"] for column in sql.inspect(engine).get_columns("films")] == ["id"]


def test_workers_that_write_at_once_give_each_item_once(store_url, engine):
    together = Barrier(3, timeout=60)

    def work(worker):
        own = connect(store_url)
        store = Store(own, "films")
        for batch in range(4):
            keys = [f"{batch}-{n}" for n in range(30)][:: 1 if worker else -1]
            together.wait()
            store.write({key: {"url": key, f"column_{batch}": worker} for key in keys})
        own.dispose()

    with ThreadPoolExecutor(3) as workers:
        list(workers.map(work, range(3)))
    assert len(rows(engine, "url", "column_3")) == 120
    # Each worker wrote a value of its own, so none of their versions may be lost.
    assert len(rows(engine, "url", name="films_history")) == 3 * 120


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://me:s3cret@127.0.0.1:{port}/db", "Cannot open the postgresql store db"),
        ("postgres://me@127.0.0.1:{port}/db?password=s3cret", "Cannot open the postgresql store"),
        ("mysql://me:s3cret@127.0.0.1:{port}/db", "Cannot open the mysql store db"),
        ("postgresql://me:p@s3cret@127.0.0.1:{port}/db", "%40"),
        ("postgresql://me:s3cret/db", "not a database URL"),
        ("postgresql:/me:s3cret@127.0.0.1/db", "not a database URL"),
        ("oracle://me:s3cret@127.0.0.1:{port}/db", "Use sqlite, postgresql or mysql"),
    ],
)
def test_no_error_shows_the_password(url, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match=cause) as raised:
            connect(url.format(port=deaf.getsockname()[1]))
    assert "s3cret" not in "".join(traceback.format_exception(raised.value))


def test_a_file_that_is_no_database_stops_the_crawl_and_stays_whole(
    scrapy, crawl_arguments, tmp_path
):
    before = (tmp_path / "shop.json").read_bytes()
    assert "not a database" in error_of(scrapy(*crawl_arguments(), "-s", "STORE=shop.json"))
    assert (tmp_path / "shop.json").read_bytes() == before
