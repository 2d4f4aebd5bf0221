"""Each scraper has its own folder and its own SQL table."""

import json
import sqlite3
from contextlib import closing

from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.scraper.files import table_folder
from redundancy_spiders.sites.sources import LiveSite
from tests.support.runner import error_of

TREES = "Ash Beech Cedar Elm Fir Hazel Larch Oak".split()


def test_long_addresses_that_differ_late_have_two_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    urls = [f"https://a.test/find?words={'very-' * 20}{end}" for end in ("old", "new")]
    assert len({table_folder(TrainingSite("a.test", url, LiveSite(url))) for url in urls}) == 2


def test_files_of_one_name_have_their_own_wrappers_and_tables(scrapy, tmp_path):
    def learn(folder, first_price, *options):
        prices = [first_price, *range(21, 28)]
        rows = (f"<tr><td>{tree}<td>${n}.50" for tree, n in zip(TREES, prices, strict=True))
        (tmp_path / folder).mkdir(exist_ok=True)
        html = f"<table><tr><th>Name<th>Price{''.join(rows)}</table>"
        (tmp_path / folder / "trees.html").write_text(html)
        return scrapy("table", f"{folder}/trees.html", "-s", "STORE=a.db", *options)

    def counts(table):
        with closing(sqlite3.connect(tmp_path / "a.db")) as database:
            versions = f"SELECT count(*) FROM {table}_history"
            query = f"SELECT count(*), count(_gone), ({versions}) FROM {table}"
            return database.execute(query).fetchone()

    learn("north", 20)
    [north] = tmp_path.glob("output/tables/*/*.json")
    older = json.loads(north.read_text())
    first_table = older.pop("table")
    assert older.pop("key") == ["name"]
    learn("south", 20)
    result = learn("south", 19)
    [south] = set(tmp_path.glob("output/tables/*/*.json")) - {north}
    table = json.loads(south.read_text())["table"]
    assert f"in the table {table}." in result.stderr
    assert (counts(first_table), counts(table)) == ((8, 0, 8), (8, 0, 9))

    north.write_text(json.dumps(older))
    assert "in the table records." in learn("north", 20).stderr
    assert "would be overwritten" in error_of(learn("north", 20, "-O", "north/trees.html:csv"))
