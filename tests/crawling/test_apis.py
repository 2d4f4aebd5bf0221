"""Sources whose responses are JSON."""

import json
import shutil
import subprocess

import pytest

from redundancy_spiders import extract, load_wrapper, train
from seeds.demo import SITES, DemoServer
from seeds.demo.dealer import MODELS, find_cars
from tests.crawling.films import crawl, numbers_in, page, skipped, write_wrapper
from tests.support.runner import error_of, read_items
from tests.support.server import Reply


def films(*numbers, **envelope):
    return json.dumps({"films": [{"name": f"Film {number}"} for number in numbers], **envelope})


def answer(text, **headers):
    return Reply(text, headers={"Content-Type": "application/json", **headers})


@pytest.fixture(autouse=True)
def wrapper(tmp_path):
    return write_wrapper(
        tmp_path / "wrapper.json",
        format=2,
        records={"data": "application/json", "path": ["films"]},
        attributes={"title": {"rules": [{"path": ["name"]}]}},
        pages={},
        source={},
    )


def test_an_api_is_followed_by_each_of_its_ways_until_it_repeats_itself(tmp_path, serve):
    site = {
        "/v1": answer(films(1, 2), Link="</v1/b>; rel=next"),
        "/v1/b": answer(films(3, next_cursor="x y")),
        "/v1/b?cursor=x%20y": Reply(films(4, next="/v1/c?page=1")),
        "/v1/c?page=1": answer(films(5)),
        "/v1/c": answer(films(6)),
    }
    server = serve(site)
    assert crawl(tmp_path, server.url + "/v1").returncode == 0
    assert numbers_in(tmp_path / "items.jsonl") == [1, 2, 3, 4, 5, 6]
    assert server.paths.count("/v1/c") == 3

    site["/v1/c"] = answer(films(6)[:-5])
    assert "cut short" in error_of(crawl(tmp_path, server.url + "/v1"))


@pytest.mark.skipif(not shutil.which("wget"), reason="wget is not installed")
def test_a_list_a_warc_a_folder_and_a_file_give_the_same(tmp_path, serve):
    server = serve({"/a": answer(films(1, 2)), "/b": answer(films(3))})
    (tmp_path / "urls.txt").write_text(f"{server.url}/a\n{server.url}/b\n")
    wget = ["wget", "-q", "--no-proxy", "-i", "urls.txt", "-P", "saved", "--warc-file=api"]
    subprocess.run(wget, cwd=tmp_path, check=True)
    (tmp_path / "all.json").write_text(films(1, 2, 3))
    for source in ("urls.txt", "api.warc.gz", "saved", "all.json"):
        assert crawl(tmp_path, source).returncode == 0
        assert numbers_in(tmp_path / "items.jsonl") == [1, 2, 3]


def test_stray_json_is_no_page_of_a_site(tmp_path, serve):
    home = page(f"<script type=application/json>{films(1)}</script>", ["/stray.json"])
    result = crawl(tmp_path, serve({"/": home, "/stray.json": answer(films(2))}).url + "/")
    assert numbers_in(tmp_path / "items.jsonl") == [1]
    assert skipped(result) == {"not HTML": 1}

    (tmp_path / "saved").mkdir()
    (tmp_path / "saved/index.html").write_text(home)
    (tmp_path / "saved/stray.json").write_text(films(2))
    crawl(tmp_path, "saved")
    assert numbers_in(tmp_path / "items.jsonl") == [1]


def test_json_past_a_limit_is_refused(tmp_path, serve):
    server = serve({"/": answer("[" * 100_000 + "]" * 100_000)})
    assert "more than 200 levels" in error_of(crawl(tmp_path, server.url + "/"))


def test_the_library_extracts_from_json(wrapper):
    items = extract(load_wrapper(wrapper), films(1, "é</script>").encode())
    assert [item["title"] for item in items] == ["Film 1", "Film é"]


def test_an_api_is_learned_from_its_first_pages_and_crawled_to_its_end(tmp_path, scrapy):
    cars = [{name: car[name] for name in ("id", "model", "price")} for car in find_cars()]
    (tmp_path / "seeds.json").write_text(json.dumps(cars[:3]))
    with DemoServer(SITES["motorlot"]) as server:
        trained = scrapy("train", "stock", f"api={server.url}api/cars", "--seeds", "seeds.json")
        assert trained.returncode == 0, trained.stderr
        scrapy("crawl", "site", "-a", "wrapper=output/wrappers/stock/api.json", "-O", "cars.jsonl")
    assert {visit.path for visit in server.visits} == {"/robots.txt", "/api/cars"}
    found = {(i["model"], int(i["price"])) for i in read_items(tmp_path / "cars.jsonl")}
    assert found == {(car["model"], car["price"]) for car in cars}


def test_the_library_learns_from_json():
    answers = [json.dumps({"cars": list(map(dict, find_cars(make)))}) for make in MODELS]
    seeds = [{"model": car["model"], "color": car["color"]} for car in find_cars()[:3]]
    items = extract(train("stock", answers[:-1], seeds=seeds), answers[-1])
    cars = json.loads(answers[-1])["cars"]
    assert [(i["model"], i["color"]) for i in items] == [(c["model"], c["color"]) for c in cars]


def test_a_response_with_facts_of_its_own_is_one_record_though_it_holds_a_list():
    cars = list(map(dict, find_cars()[:12]))
    answers = [json.dumps(car | {"similar": cars[:3]}) for car in cars]
    seeds = [{"model": car["model"], "color": car["color"]} for car in cars[4:7]]
    [item] = extract(train("stock", answers[:-1], seeds=seeds), answers[-1])
    assert (item["model"], item["color"]) == (cars[-1]["model"], cars[-1]["color"])


def test_a_copied_request_is_posted_page_by_page_and_its_login_stays_in_its_file(tmp_path, serve):
    def search(visit):
        asked = json.loads(visit.body or "{}")
        if visit.headers["Cookie"] != "sid=s3cr3t-0451" or asked.get("text") != "it's\né":
            return Reply(status=403)
        return answer(films(*range(5)[asked["from"] :][:2], total=5))

    url = serve({"/search": search}).url
    command = [
        f"curl '{url}/search'",
        "-b 'sid=s3cr3t-0451'",
        "-H 'content-type: application/json'",
    ]
    command.append(r"""--data-raw $'{"text":"it\'s\\né","from":0}' --compressed""")
    (tmp_path / "search.txt").write_text(" \\\r\n  ".join(command), "utf-8-sig")
    result = crawl(tmp_path, "search.txt")
    assert numbers_in(tmp_path / "items.jsonl") == [0, 1, 2, 3, 4]
    assert "5 of 5 rows" in result.stderr
    assert "s3cr3t" not in error_of(crawl(tmp_path, " ".join(command)))
