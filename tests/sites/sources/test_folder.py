import os
from pathlib import PureWindowsPath
from urllib.parse import quote

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.sources import LiveSite, locate
from redundancy_spiders.sites.sources.files import file_name_in

PAGES = ["A.HTM", "b #1 100%.html", "café.html", "item.php?id=2", "sub/page"]
OTHERS = {
    "poster.png": b"\x89PNG",
    "notes.txt": b"Not a page",
    "café_files/frame.html": b"<html>",
    ".git/index.html": b"<html>",
    "._café.html": b"\x00\x05",
}


@pytest.fixture
def folder(tmp_path):
    files = {name: f"<html><h1>{name}</h1></html>".encode() for name in PAGES} | OTHERS
    for name, body in files.items():
        (tmp_path / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "pages" / name).write_bytes(body)
    return tmp_path / "pages"


def test_a_folder_gives_its_pages_in_order_under_their_uris(folder, titles_in):
    archive = locate(str(folder))
    assert list(titles_in(archive).items()) == [((folder / n).as_uri(), n) for n in PAGES]
    assert archive.count_others() == 3


def test_uris_keep_the_path_that_the_user_named(folder, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(folder)
    monkeypatch.chdir(tmp_path / "pages/sub")
    archive = locate("../../link/")
    assert next(archive.urls()) == (tmp_path / "link/A.HTM").as_uri()
    assert archive.get((folder / "A.HTM").as_uri()).url == (tmp_path / "link/A.HTM").as_uri()


def test_a_name_that_is_not_utf8_is_read(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.html")).write_text("<p>")
    archive = locate(str(tmp_path))
    assert [archive.get(url).body for url in archive.urls()] == [b"<p>"]


def test_a_folder_cannot_make_us_read_outside_it(folder, tmp_path):
    private = tmp_path / "private.html"
    private.write_text("<p>Private")
    (folder / "file.html").symlink_to(private)
    (folder / "up").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe.html")
    archive = locate(str(folder))
    assert list(archive.urls()) == [(folder / name).as_uri() for name in PAGES]
    ways = ["file.html", "up/private.html", "../private.html", "%2e%2e/private.html", "%00"]
    for url in [private.as_uri(), *(f"{folder.as_uri()}/{way}" for way in ways)]:
        assert url not in archive
        assert archive.get(url) is None


def test_a_page_past_the_limit_is_refused_without_reading_it(folder):
    os.truncate(folder / "A.HTM", 1 << 30)
    with pytest.raises(UserError, match=r"A\.HTM is over the limit"):
        locate(str(folder)).get((folder / "A.HTM").as_uri())


def test_one_file_is_a_source_of_that_page_alone(folder):
    archive = locate((folder / "sub/page").as_uri())
    assert list(archive.urls()) == [(folder / "sub/page").as_uri()]
    assert (folder / "A.HTM").as_uri() not in archive


def test_a_url_is_a_live_site():
    assert locate(" HTTPS://films.test/?a=b ") == LiveSite("https://films.test/?a=b")


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("", "is empty"),
        ("nowhere", "no file or folder at nowhere"),
        ("www.films.test/top", "write https://www.films.test/top"),
        ("ftp://films.test/", "Cannot fetch ftp://"),
        ("http://", "not a valid URL"),
        ("http://films.test:port/", "not a valid URL"),
        ("empty", "holds no HTML page"),
        ("pages/poster.png", "is not a page"),
    ],
)
def test_a_location_without_pages_is_refused(location, cause, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    (folder.parent / "empty").mkdir()
    with pytest.raises(UserError, match=cause):
        locate(location)


@pytest.mark.parametrize("name", [r"\\nas\pages\Amélie 1.html", r"C:\pages\Amélie 1.html"])
def test_a_windows_path_or_share_comes_back_from_its_uri(name):
    path = PureWindowsPath(name)
    uri = f"file:{'' if name[1] != ':' else '///'}{quote(path.as_posix(), safe='/:')}"
    assert PureWindowsPath(file_name_in(uri, on_windows=True)) == path


def test_another_hosts_file_is_no_local_one():
    assert file_name_in("file://nas/etc/passwd", on_windows=False) is None
