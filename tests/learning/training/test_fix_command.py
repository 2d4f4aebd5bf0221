import json
import shutil

from redundancy_spiders.wrappers.files import load_wrapper
from tests.learning.training.library import book, modern, path_of, site, write_folder, write_seeds
from tests.support.runner import error_of


def test_a_live_site_is_corrected_from_its_cache_and_training_and_repair_hold_to_it(
    scrapy, serve, tmp_path
):
    server, path = serve(site(range(12))), tmp_path / "a.json"
    seeds = [{name: book(n)[name] for name in ("title", "author")} for n in (1, 4, 7)]
    write_seeds(tmp_path / "seeds.csv", seeds)
    train = ("train", "library", f"a={server.url}", "--seeds", "seeds.csv", "--out", ".")
    assert "since the last training" not in scrapy(*train).stdout
    before, page = path.read_bytes(), server.url + path_of(2)
    server.visits.clear()

    dry = scrapy("fix", "a.json", page, f"publisher={book(2)['publisher']}", "--dry-run")
    assert f"{server.url}{path_of(5)}  nothing → “{book(5)['publisher']}”" in dry.stdout
    assert (path.read_bytes(), server.visits) == (before, [])
    assert "left as it was" in error_of(scrapy("fix", "a.json", page, "publisher=Nowhere"))
    assert path.read_bytes() == before

    server.site = site(range(13))
    shutil.rmtree(tmp_path / ".scrapy")  # Without the cache, it fetches the kept records' pages.
    unsampled = server.url + path_of(12)
    result = scrapy("fix", "a.json", unsampled, f"publisher={book(12)['publisher']}")
    assert "publisher: new, 13 of 13 sampled records changed" in result.stdout
    assert {row["publisher"] for row in load_wrapper(path).baseline.records} == {
        book(n)["publisher"] for n in range(12)
    }

    write_seeds(tmp_path / "seeds.csv", [book(n) for n in (1, 4, 7)])
    assert "1 column changed since the last training.\n  year is new" in scrapy(*train).stdout

    server.site = site(range(13), modern)
    assert scrapy("repair", "a.json").returncode == 0
    assert [answer.url for answer in load_wrapper(path).corrections] == [unsampled]
    assert book(3)["publisher"] in scrapy("extract", "a.json", server.url + path_of(3)).stdout


def test_a_wrapper_of_format_1_is_corrected_from_a_saved_page(scrapy, tmp_path):
    folder = write_folder(tmp_path / "saved", site(range(8)))
    attributes = {
        "title": {"rules": [{"xpath": "//h1"}]},
        "author": {"rules": [{"xpath": "//tr[2]/td"}]},
    }
    document = {
        "format": 1,
        "site": "a",
        "domain": "library",
        "method": "auto",
        "attributes": attributes,
        "pages": {"markers": ["//table"], "minimum": 1},
        "source": {"location": str(folder)},
    }
    (tmp_path / "a.json").write_text(json.dumps(document))
    assert "finds no record" in error_of(scrapy("fix", "a.json", "saved/about.html", "title=Us"))
    result = scrapy("fix", "a.json", "saved/book_2.html", f"author={book(2)['author']}")
    assert "author: 8 of 8 sampled records changed" in result.stdout
    assert f"book_5.html  “{book(5)['publisher']}” → “{book(5)['author']}”" in result.stdout
    assert (
        json.loads((tmp_path / "a.json").read_text())["attributes"]["title"] == attributes["title"]
    )
