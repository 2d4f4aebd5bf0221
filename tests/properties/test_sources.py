import io
import zipfile
from contextlib import suppress
from urllib.parse import quote, urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode, is_page
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources import Archive, locate
from redundancy_spiders.sites.sources.index import url_key

MARKUP = [
    *(b"<meta charset=%s>" % name for name in b"utf-16 latin1 sjis rot13 hz punycode x".split()),
    *b"\xef\xbb\xbf \xff\xfe \x1b$B \xc3\xa9 \xe9 \x00 <p> <!--".split(),
    *b"<a href=' ../ %ff http://[ # ? \" ,".split(),
    *(b"\n", b"\t", b" ", b"http://films.test/"),
]
bodies = st.lists(st.sampled_from(MARKUP) | st.binary(max_size=4), max_size=12).map(b"".join)
SAVED = (
    b"<html>\n<!-- Mirrored from films.test/a?b by HTTrack Website Copier/3.x -->\n"
    b'<head></head><a href="b.html?c">b</a></html>'
)
LOG = b"0\t0\t0\t200\tadded\ttext/html\t\thttp://films.test/a?b\tC:/a/films.test/a.html\t(from )\n"
WARC = b"".join(
    b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://films.test/%d\r\n"
    b"Content-Length: 47\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>\r\n\r\n"
    % number
    for number in range(2)
)


def cache():
    entry = zipfile.ZipInfo("a")
    entry.extra = (
        b"X-In-Cache: 1\r\nX-StatusCode: 200\r\nContent-Type: text/html\r\nX-Addr: films.test\r\n"
        b"X-Fil: /a?b\r\nLocation: b\r\nX-Save: films.test/a.html\r\n"
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr(entry, "<p>Alien", zipfile.ZIP_DEFLATED)
    return file.getvalue()


FILES = {
    "films.test/a.html": SAVED,
    "hts-cache/new.txt": LOG,
    "hts-cache/new.zip": cache(),
    "site.warc": WARC,
    "urls.txt": b"title,url\nAlien,http://films.test/a\n",
}


@given(body=bodies, declared=st.none() | st.sampled_from(["utf-8", "gbk", "\0", "idna", "é"]))
def test_any_bytes_give_a_page(body, declared):
    assert is_page(body, declared) in (True, False)
    assert Page.parse("", decode(body, declared)).root is not None


@given(
    text=st.text(st.characters(codec="utf-8", exclude_categories=["C"])),
    encoding=st.sampled_from(["utf-8-sig", "utf-16"]),
    declared=st.sampled_from([None, "iso-8859-1", "utf-16", "koi8-r"]),
)
def test_marked_unicode_is_read_whatever_is_declared(text, encoding, declared):
    assert decode(f"<p>{text}".encode(encoding), declared) == f"<p>{text}"


@given(st.text(st.characters(codec="utf-8", exclude_characters="/?#%")))
def test_a_url_has_one_key_escaped_or_not(name):
    assert url_key(f"http://films.test/{name}") == url_key(f"https://FILMS.test/{quote(name)}#a")


@pytest.mark.parametrize("name", FILES)
@given(start=st.integers(0, 400), length=st.sampled_from([0, 1, 8, 999]), junk=bodies)
def test_a_damaged_source_is_read_or_refused(name, start, length, junk, tmp_path_factory):
    root = tmp_path_factory.mktemp("damaged")
    start %= len(FILES[name])
    damaged = FILES[name][:start] + junk + FILES[name][start + length :]
    for file, content in {"films.test/a.html": SAVED, "hts-log.txt": b"", name: damaged}.items():
        (root / file).parent.mkdir(exist_ok=True)
        (root / file).write_bytes(content)
    with suppress(UserError):
        source = locate(str(root if "/" in name else root / name))
        for url in source.urls() if isinstance(source, Archive) else ():
            assert source.get(url).url == url


@settings(max_examples=settings().max_examples * 4)
@given(
    base=st.sampled_from(["http://u@films.test:81/a/b?c#d", "HTTPS://films.test", "file:///a", ""]),
    pieces=st.lists(st.sampled_from([*"///..;?#: \té", "alien", "//x.test"]), max_size=6),
)
def test_a_link_is_joined_as_urljoin_would(base, pieces):
    for start in ("/a", "http://x.test:81/"):
        link = "".join([start, *pieces])
        assert Page.parse(base, "<p>").absolute(link) == urljoin(base, link.strip())
