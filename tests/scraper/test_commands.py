import json
import re
import shlex

from tests.scraper.board import board, job, tile
from tests.support.runner import error_of
from tests.support.server import Server


def name_of(columns, value):
    return next(column["name"] for column in columns if value in column["values"])


def test_a_table_is_shaped_with_no_request_and_every_result_is_json(scrapy, tmp_path):
    def result(*arguments):
        return json.loads(scrapy(*arguments, "--json").stdout)

    with Server({"/jobs": board()}) as server:
        url = f"{server.url}/jobs"
        learned = result("table", url, "-O", "old.csv")
        wrapper, names = (
            learned["wrapper"],
            {n: name_of(learned["columns"], v) for n, v in job(0).items()},
        )
        assert learned["crawl"]["rows"] == learned["sampled_rows"] == 12
        server.visits.clear()

        keep = f"{names['pay']},firm,{names['title']}"
        shaped = result("columns", wrapper, "--rename", f"{names['company']}=firm", "--keep", keep)
        assert [each["name"] for each in shaped["columns"]] == keep.split(",")
        assert shaped["rows"][1]["firm"] == job(1)["company"]
        assert "Did you mean firm?" in result("columns", wrapper, "--drop", "frim")["error"]
        assert "--keep?" in result("columns", wrapper, "--kep")["error"]
        fixed = result("fix", wrapper, url, f"firm={job(3)['company']}")
        assert (fixed["saved"], fixed["changes"]) == (True, {"firm": []})

        again = scrapy("table", url).stdout
        assert re.search(f"^ *{keep.replace(',', ' +')} *$", again, re.MULTILINE)
        other = re.search(r"fair.* For that table:\n +scrapy (table .*)", again)[1]
        assert len(result(*shlex.split(other))["rows"]) == 5
        offer = re.search(r"To take one: scrapy (.*)", scrapy("columns", wrapper).stdout)[1]
        assert "Leeds" in scrapy(*shlex.split(offer)).stdout
        assert server.visits == []

        crawl = ("crawl", "site", "-a", f"wrapper={wrapper}")
        assert result(*crawl, "-O", "old.csv")["written"] == ["old.csv"]
        server.site = {"/jobs": board(range(1, 14))}
        assert result(*crawl, "-O", "new.csv")["rows"] == 13
        differences = result("diff", "old.csv", "new.csv")
        assert [differences[kind] for kind in ("added", "removed", "unchanged")] == [2, 1, 11]
        assert len(differences["rows"]) == 3
        server.site = {
            "/jobs": board(design=tile) + "<a href=/old>Old</a>",
            "/old": board([40, 41], tile),
        }
        assert scrapy("repair", wrapper).returncode == 0
        assert result(*crawl, "-O", "new.csv")["rows"] == 12
        server.site = {}
        assert "error" in result(*crawl, "-O", "new.csv")
    refused = scrapy("table", url, "--list", "two", "--json", env={})
    assert "'two' is not a whole number" in json.loads(refused.stdout)["error"]
    assert "no wrapper at" in error_of(scrapy("columns", "nothing.json"))
