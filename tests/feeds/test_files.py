import json

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.files import FeedFile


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
    ("name", "cause"), [("", "Is a directory"), ("file/f.csv", "a file stands")]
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


def test_two_crawls_that_append_at_once_lose_nothing(tmp_path):
    feeds = [FeedFile(tmp_path / "f.jl", "jl", append=True) for _ in range(2)]
    with feeds[0].open() as one, feeds[1].open() as other:
        one.write(b'{"a": 1}\n')
        other.write(b'{"a": 2}\n')
    for feed in feeds:
        feed.commit()
    assert (tmp_path / "f.jl").read_text() == '{"a": 1}\n{"a": 2}\n'
