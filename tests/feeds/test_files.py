import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.files import FeedFile
from tests.support.runner import error_of, finish, start_scrapy


def add(path, old, new):
    path.write_text(old, encoding="utf-8", newline="")
    feed = FeedFile(path, path.suffix[1:], append=True)
    feed.check()
    with feed.open() as file:
        file.write(new.encode())
    feed.commit()
    assert list(path.parent.iterdir()) == [path]
    return path.read_bytes().decode()


def test_csv_is_appended_under_the_right_headers(tmp_path):
    joined = add(tmp_path / "f.csv", '\ufeffyear,title\n1979,"A,\nB"', "title,cast\r\nHeat,Al\r\n")
    assert joined == '\ufeffyear,title,cast\r\n1979,"A,\nB",\r\n,Heat,Al\r\n'


@pytest.mark.parametrize(("old", "items"), [('[{"a": 1}]\n', [{"a": 1}]), ("[ ]", []), ("", [])])
def test_json_stays_one_list(tmp_path, old, items):
    assert json.loads(add(tmp_path / "f.json", old, '[\n{"a": 2}\n]')) == [*items, {"a": 2}]


def test_json_lines_get_their_missing_line_end(tmp_path):
    assert add(tmp_path / "f.jl", '{"a": 1}', '{"a": 2}\n') == '{"a": 1}\n{"a": 2}\n'


@pytest.mark.parametrize(
    ("name", "old", "cause"),
    [
        ("f.csv", "title;year\nAlien;1979\n", "with commas between"),
        ("f.csv", "My films\ntitle,year\n", "with commas between"),
        ("f.json", '[{"a": 1}][{"a": 2}]', "not a JSON list"),
        ("f.jsonl", '[\n{"a": 1}\n]', "not JSON Lines"),
        ("f.xlsx", "PK", "xlsx feeds cannot be added to"),
    ],
)
def test_what_cannot_be_added_to_is_refused(tmp_path, name, old, cause):
    with pytest.raises(UserError, match=f"{cause}.*Use -O"):
        add(tmp_path / name, old, "")
    assert (tmp_path / name).read_text() == old


@pytest.mark.parametrize(
    ("name", "cause"),
    [("", "Is a directory"), ("file/f.csv", "a file stands"), ("f" * 300, "too long")],
)
def test_an_unwritable_feed_is_refused(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match=cause):
        FeedFile(tmp_path / name, "csv").check()


def test_a_replaced_feed_keeps_its_link_and_its_mode(tmp_path):
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.touch(mode=0o600)
    link.symlink_to(target)
    feed = FeedFile(link, "csv")
    with feed.open() as file:
        file.write(b"new")
    feed.commit()
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_crawls_that_append_at_once_lose_nothing(tmp_path):
    path, together = tmp_path / "f.csv", Barrier(4, timeout=60)
    path.write_text("n\n" + "old\n" * 20_000)

    def crawl(number):
        feed = FeedFile(path, "csv", append=True)
        feed.check()
        with feed.open() as file:
            file.write(b"n\n%d\n" % number)
        together.wait()
        feed.commit()

    with ThreadPoolExecutor(4) as crawls:
        list(crawls.map(crawl, range(4)))
    assert sorted(path.read_text().split()[20_001:]) == ["0", "1", "2", "3"]
    assert list(tmp_path.iterdir()) == [path]


def test_a_killed_crawl_keeps_no_hold_on_its_feed(tmp_path):
    path = tmp_path / "f.jl"
    script = (
        "import os, pathlib, sys; from redundancy_spiders.feeds.files import FeedFile; "
        "feed = FeedFile(pathlib.Path(sys.argv[1]), 'jl'); feed.open(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)
    assert add(path, "", '{"a": 1}\n') == '{"a": 1}\n'


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits another process")
@pytest.mark.parametrize("name", ["m.csv", "m.xlsx"])
def test_a_merge_that_fills_the_disk_says_so_and_leaves_the_earlier_table(tmp_path, name):
    import resource

    (tmp_path / "a.csv").write_text("title\n" + "".join(f"Film {n}\n" for n in range(2000)))
    (tmp_path / name).write_text("earlier")
    process = start_scrapy(
        "merge", "a.csv", "-O", name, cwd=tmp_path, env={"PYTHONDONTWRITEBYTECODE": "1"}
    )
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (5000, 5000))
    assert f"Cannot write {name}" in error_of(finish(process))
    assert (tmp_path / name).read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2
