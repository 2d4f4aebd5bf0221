"""A record keeps its row in the store while its values change."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from redundancy_spiders.feeds.store.matching import Matcher
from redundancy_spiders.feeds.store.rows import Store
from redundancy_spiders.wrappers.baseline import Baseline
from redundancy_spiders.wrappers.identity import ItemKeys
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule
from tests.feeds.test_history import ask

FIELDS = {"price": Field(type="number"), "job": Field(), "city": Field()}
JOBS = Wrapper("board", "jobs", "auto", FIELDS, records=Records(), key=("job",))
# Format 2 has no key, but some of the site's records.
SAMPLE = tuple({"price": str(n), "job": job} for n, job in enumerate(["Cook", "Porter", "Nurse"]))
OLD_JOBS = replace(JOBS, key=(), baseline=Baseline(records=SAMPLE))
OLD_LINKED = replace(OLD_JOBS, records=Records(link=Rule("a/@href"), shared_links=True))


def job(name, price, city="Leeds", url="list", link=None):
    return {"url": url, "site": "board", "link": link, "price": price, "job": name, "city": city}


def crawl(engine, wrapper, *batches, source="list", matches=True, started=None):
    """Without `matches`, rows are stored as the last release stored them."""
    started, keys = started or datetime.now(UTC), ItemKeys()
    matcher = Matcher(wrapper, source, started, lambda url: url.partition(";")[0])
    store = Store(engine, "jobs", wrapper, source, matcher if matches else None)
    for batch in batches:
        store.write({keys.key(item, wrapper): item for item in batch})
    return store.mark_gone(started)


def prices(engine):
    """Each record's prices so far."""
    history = {}
    for key, price in ask(engine, "SELECT _key, price FROM jobs_history ORDER BY _revision"):
        history.setdefault(key, []).append(price)
    return sorted(history.values())


def test_namesakes_keep_their_own_rows(engine):
    crawl(engine, JOBS, [job("Cook", 1), job("Cook", 2, "York")], [job("Cook", 2, "York")])
    moved = [job("Cook", 2, "York", "list/2"), job("Cook", 3)]
    assert crawl(engine, JOBS, moved, [job("Cook", 4, "York"), job("Cook", 1)]) == 0
    assert prices(engine) == [[1], [1, 3], [2], [2, 4]]
    assert crawl(engine, JOBS, [job("Cook", 5, url="other")], source="another list") == 0
    assert [5] in prices(engine)


def test_workers_neither_fold_namesakes_nor_double_a_page(engine):
    crawl(engine, JOBS, [job("Cook", 1)])
    started = datetime.now(UTC)
    for item in (job("Cook", 2), job("Cook", 3, url="list/2"), job("Cook", 2)):
        crawl(engine, JOBS, [item], started=started)
    assert prices(engine) == [[1, 2], [3]]


@pytest.mark.parametrize("wrapper", [OLD_JOBS, OLD_LINKED])
def test_the_last_releases_rows_are_neither_gone_nor_new(engine, wrapper):
    def listed(cook, porter, session=""):
        links = {name: wrapper.records.link and f"/{name}{session}" for name in ("Cook", "Porter")}
        return [job("Cook", cook, link=links["Cook"]), job("Porter", porter, link=links["Porter"])]

    crawl(engine, wrapper, listed(1, 10), matches=False)
    assert crawl(engine, wrapper, listed(2, 10), matches=False) == 1
    before = ask(engine, "SELECT _key, _first_seen, _gone FROM jobs ORDER BY _key")
    assert crawl(engine, wrapper, listed(1, 11)) == 0
    assert crawl(engine, wrapper, listed(3, 12, ";jsessionid=1")) == 0
    assert crawl(engine, replace(wrapper, key=("job", "city")), listed(4, 13)) == 0
    assert ask(engine, "SELECT _key, _first_seen, _gone FROM jobs ORDER BY _key") == before
    assert prices(engine) == [[1], [2, 1, 3, 4], [10, 11, 12, 13]]


def test_a_crowd_of_namesakes_keeps_its_rows_and_is_read_only_a_few_times(engine, monkeypatch):
    def batches(jobs):
        return [jobs[start : start + 20] for start in range(0, len(jobs), 20)]

    crawl(engine, JOBS, *batches([job("Cook", n, f"Town {n}") for n in range(800)]))
    moved = [job("Cook", n, f"Town {n}", "list/2") for n in reversed(range(10, 800))]
    raised = [job("Cook", n + 1000, f"Town {n}") for n in range(10)]
    read, original = [], Matcher._read

    def counted(*arguments):
        read.extend(rows := list(original(*arguments)))
        return rows

    monkeypatch.setattr(Matcher, "_read", counted)
    assert crawl(engine, JOBS, *batches(moved + raised)) == 0
    assert prices(engine) == [[n, n + 1000] if n < 10 else [n] for n in range(800)]
    assert len(read) < 8 * 800  # All that are left, for each batch, would be twenty times.
