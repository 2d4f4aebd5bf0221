import pytest
import sqlalchemy as sql
from msgspec.structs import replace

from redundancy_spiders.feeds.store.rows import Store
from redundancy_spiders.scraper.changes import drop, rename
from redundancy_spiders.scraper.sample import Sample


def write(engine, wrapper, site="shop", **values):
    item = {"url": f"http://{site}.test/1", "site": site, **values}
    Store(engine, "films", replace(wrapper, site=site)).write({site: item})


def ask(engine, columns, site="shop"):
    query = f"SELECT {columns} FROM films_history WHERE site = '{site}' ORDER BY _revision"
    with engine.connect() as connection:
        return connection.execute(sql.text(query)).all()


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_renamed_column_keeps_its_history(engine, wrapper, is_shared):
    wrapper = replace(wrapper, attributes=wrapper.attributes | {"by": wrapper.attributes["title"]})
    write(engine, wrapper, title="Alien", by="Scott", price=9, _price_currency="€")
    if is_shared:
        write(engine, wrapper, "other", title="Ran", price=5)

    wrapper = rename(wrapper, {"price": "cost", "title": "by", "by": "title"})
    for cost in (9, 9, 7):
        write(engine, wrapper, by="Alien", title="Scott", cost=cost, _cost_currency="€")
    assert ask(engine, '"by", cost, _cost_currency') == [("Alien", 9, "€"), ("Alien", 7, "€")]

    # It takes the name of a dropped column, whose history makes way.
    wrapper = rename(drop(wrapper, Sample([], {}), ["title"]), {"by": "title", "cost": "price"})
    write(engine, wrapper, title="Alien", price=7, _price_currency="€")
    assert ask(engine, "title, title_2, price") == [("Alien", "Scott", 9), ("Alien", "Scott", 7)]
    assert ask(engine, "title, price", "other") == [("Ran", 5)] * is_shared
