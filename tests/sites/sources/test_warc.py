import gzip
import sys

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.sources import locate
from tests.support.server import Reply

pytest.importorskip("warcio")


@pytest.fixture(scope="module")
def record(run_program, tmp_path_factory):
    """Has wget copy a site, and gives the WARC file that it wrote."""

    def run(url):
        folder = tmp_path_factory.mktemp("warc")
        options = ["--no-config", "--no-proxy", "--no-hsts", "--recursive", "--warc-file=site"]
        run_program("wget", *options, "--directory-prefix=copy", url, cwd=folder)
        return folder / "site.warc.gz"

    return run


@pytest.fixture(scope="module")
def warc(site, record):
    return record(f"{site.url}/")


def test_a_warc_gives_the_sites_pages(warc, site, titles_in):
    archive = locate(str(warc))
    assert titles_in(archive) == site.titles
    assert archive.get(f"{site.url}/old.html").location == f"{site.url}/films/alien"
    assert archive.get(f"{site.url}/gone.html").status == 404


def test_an_unpacked_warc_is_known_by_its_content(warc, site, titles_in, tmp_path):
    (tmp_path / "crawl.dat").write_bytes(gzip.decompress(warc.read_bytes()))
    assert titles_in(locate(str(tmp_path / "crawl.dat"))) == site.titles


def test_a_folder_of_warcs_is_one_source(warc, site, serve, record, titles_in, tmp_path):
    packed = Reply(gzip.compress(b"<h1>Packed</h1>"), headers={"Content-Encoding": "gzip"})
    other = serve({"/": packed})
    (tmp_path / "1.warc.gz").write_bytes(warc.read_bytes())
    (tmp_path / "2.warc.gz").write_bytes(record(f"{other.url}/").read_bytes())
    assert titles_in(locate(str(tmp_path))) == site.titles | {f"{other.url}/": "Packed"}


def test_a_warc_that_is_cut_short_gives_its_whole_pages(warc, site, titles_in, tmp_path, caplog):
    whole = gzip.decompress(warc.read_bytes())
    (tmp_path / "cut.warc").write_bytes(whole[: whole.index(b"<h1>Page 3")])
    titles = titles_in(locate(str(tmp_path / "cut.warc")))
    assert sorted(titles.values()) == ["Home", "Page 0", "Page 1", "Page 2"]
    assert "cut short" in caplog.text


def test_a_warc_gzipped_as_a_whole_is_refused_with_advice(warc, tmp_path):
    (tmp_path / "whole.warc.gz").write_bytes(gzip.compress(gzip.decompress(warc.read_bytes())))
    with pytest.raises(UserError, match="gunzip"):
        locate(str(tmp_path / "whole.warc.gz"))


def test_without_warcio_the_error_says_what_to_install(warc, monkeypatch):
    monkeypatch.setitem(sys.modules, "warcio", None)
    with pytest.raises(UserError, match=r"redundancy-spiders\[warc\]"):
        locate(str(warc))


def test_a_body_is_unpacked_whatever_its_coding(serve, record, titles_in):
    zstd = pytest.importorskip(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    )
    packers = {"br": pytest.importorskip("brotli").compress, "zstd": zstd.compress}
    links = "<h1>Home</h1><a href=/br></a><a href=/zstd></a><a href=/unpacked></a>"
    replies = {
        "/": links,
        "/unpacked": Reply("<h1>Plain</h1>", headers={"Content-Encoding": "zstd"}),
    }
    for coding, pack in packers.items():
        body = pack(f"<h1>{coding}</h1>{'<p>Plot</p>' * 300}".encode())
        replies[f"/{coding}"] = Reply(body, headers={"Content-Encoding": coding})
    archive = locate(str(record(f"{serve(replies).url}/")))
    assert sorted(titles_in(archive).values()) == ["Home", "Plain", "br", "zstd"]
