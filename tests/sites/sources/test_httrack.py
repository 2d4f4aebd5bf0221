import gc
import re
import shutil
import sys
import zipfile

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.sources import locate

COMMENT = (
    "\n<!-- Mirrored from {} by HTTrack Website Copier/3.x [XR&CO'2014], Mon, 1 Jan 2024 -->\n"
)


@pytest.fixture(scope="module")
def made(site, run_program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    unhurried = ["--disable-security-limits", "-%c0", "-A0", "-c8"]
    run_program(
        "httrack", f"{site.url}/", "-O", folder / "My Sites", "-q", "-%N0", *unhurried, cwd=folder
    )
    return folder / "My Sites"


@pytest.fixture
def mirror(made, tmp_path):
    """A mirror that was moved after HTTrack made it."""
    return shutil.copytree(made, tmp_path / "moved")


def saved_page(address, body="", title="A page"):
    comment = COMMENT.format(address)
    return f"<html>{comment}<head></head><body><h1>{title}</h1>{body}</body>{comment}</html>"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return str(root)


def write_cache(root, entries):
    """A new.zip laid out as HTTrack's, from (path, status, body or None, saved file)."""
    (root / "hts-cache").mkdir(parents=True)
    with zipfile.ZipFile(root / "hts-cache/new.zip", "w") as cache:
        for number, (path, status, body, saved) in enumerate(entries):
            entry = zipfile.ZipInfo(f"{number}")
            entry.extra = (
                f"HTTP/1.1 {status}\r\nX-In-Cache: {int(body is not None)}\r\n"
                f"X-StatusCode: {status}\r\nContent-Type: text/html\r\nX-Addr: films.test\r\n"
                f"X-Fil: {path}\r\nX-Save: {saved}\r\n"
            ).encode()
            cache.writestr(entry, body or "", zipfile.ZIP_DEFLATED)
    return str(root)


def keep_all(mirror):
    return mirror


def lose_the_zip(mirror):
    (mirror / "hts-cache/new.zip").unlink()
    return mirror


def lose_all_but_the_pages(mirror):
    shutil.rmtree(mirror / "hts-cache")
    for own in ("hts-log.txt", "index.html"):
        (mirror / own).unlink()
    return mirror


def lose_the_pages(mirror):
    shutil.rmtree(name_the_host_folder(mirror))
    return mirror


def name_the_host_folder(mirror):
    return next(mirror.glob("127.0.0.1*"))


def cut_the_zip_short(mirror):
    cache = mirror / "hts-cache/new.zip"
    cache.write_bytes(cache.read_bytes()[: cache.stat().st_size // 3])
    return mirror


def damage_a_body_in_the_zip(mirror):
    cache = mirror / "hts-cache/new.zip"
    data = bytearray(cache.read_bytes())
    start = re.search(rb"X-Save: [^\r]*alien.html\r\n", data).end()
    data[start + 10 : start + 20] = bytes(10)
    cache.write_bytes(data)
    return mirror


def log_windows_paths(mirror):
    log = mirror / "hts-cache/new.txt"
    text, changes = re.subn(rb"\t/[^\t]*My%20Sites/", b"\tC:/My%20Web%20Sites/", log.read_bytes())
    assert changes
    log.write_bytes(text.replace(b"\n", b"\r\n"))
    return lose_the_zip(mirror)


WITH_FILES = [
    lose_the_zip,
    lose_all_but_the_pages,
    name_the_host_folder,
    log_windows_paths,
]


@pytest.mark.parametrize(
    "fate", [keep_all, lose_the_pages, cut_the_zip_short, damage_a_body_in_the_zip, *WITH_FILES]
)
def test_a_mirror_gives_the_sites_pages_under_their_own_urls(mirror, fate, site, titles_in):
    archive = locate(str(fate(mirror)))
    assert titles_in(archive) == site.titles
    assert all(b"HTTrack" not in archive.get(url).body for url in archive.urls())


@pytest.mark.parametrize("fate", [keep_all, *WITH_FILES])
def test_links_lead_where_they_did_on_the_site(mirror, fate, site):
    body = locate(str(fate(mirror))).get(f"{site.url}/films/alien").body
    assert b'<a href="/item.php?id=2&amp;lang=en#cast">cast</a> <img src="/poster.png">' in body


@pytest.mark.parametrize("fate", [keep_all, lose_the_zip, log_windows_paths])
def test_redirects_and_errors_are_kept(mirror, fate, site):
    archive = locate(str(fate(mirror)))
    assert archive.get(f"{site.url}/old.html").location == f"{site.url}/films/alien"
    assert archive.get(f"{site.url}/gone.html").status == 404
    assert archive.get(f"{site.url}/never-linked") is None


def test_a_url_is_found_however_it_is_escaped(mirror, site):
    archive = locate(str(mirror))
    for spelling in ("/café noir.html", "/caf%c3%a9%20noir.html#cast"):
        assert archive.get(site.url + spelling).url == f"{site.url}/caf%C3%A9%20noir.html"
    assert f"{site.url}/%7Euser/a%2fb.html" in archive
    assert f"{site.url}/~user/a/b.html" not in archive


def test_the_last_success_of_a_retried_url_counts(tmp_path):
    answers = [(500, "a"), (200, "b"), (200, "c"), (416, "d"), (-1, "e")]
    archive = locate(write_cache(tmp_path, [("/", *answer, "") for answer in answers]))
    assert [archive.get(url).body for url in archive.urls()] == [b"c"]


def test_links_to_its_own_host_tell_a_mirrors_scheme(tmp_path):
    page = saved_page("films.test/a?b=1", '<a href="https://films.test/unsaved">more</a>')
    archive = locate(write(tmp_path, {"films.test/a1234.html": page}))
    assert list(archive.urls()) == ["https://films.test/a?b=1"]


def test_a_mirror_made_without_comments_takes_urls_from_paths(tmp_path):
    files = {"hts-log.txt": "", "films.test_8080/a/b.html": "<html><body>Alien</body></html>"}
    assert list(locate(write(tmp_path, files)).urls()) == ["http://films.test:8080/a/b.html"]


def test_pages_copied_out_of_a_mirror_are_a_folder(tmp_path):
    archive = locate(write(tmp_path, {"alien.html": saved_page("films.test/alien")}))
    assert list(archive.urls()) == [(tmp_path / "alien.html").as_uri()]
    assert b"HTTrack" not in archive.get((tmp_path / "alien.html").as_uri()).body


def test_a_wayback_capture_loses_the_archives_toolbar(tmp_path):
    address = "web.archive.org/web/20150101000000/http://films.test/alien"
    capture = (
        f'<html>{COMMENT.format(address)}<head><script src="wombat.js"></script>'
        "<!-- End Wayback Rewrite JS Include --><title>Alien</title></head><body>"
        '<!-- BEGIN WAYBACK TOOLBAR INSERT --><div id="wm-ipp">12 captures</div>'
        "<!-- END WAYBACK TOOLBAR INSERT --><h1>Alien</h1></body></html>"
    )
    name = "web.archive.org/web/20150101000000/http_/films.test/alien.html"
    stored = locate(write(tmp_path, {name: capture})).get(f"https://{address}")
    assert (
        stored.body == b"<html><head><title>Alien</title></head><body><h1>Alien</h1></body></html>"
    )


def test_a_mirror_cannot_make_us_read_outside_it(tmp_path, titles_in):
    private = tmp_path / "private/page.html"
    write(tmp_path, {"private/page.html": saved_page("films.test/private", title="Private")})
    root = tmp_path / "mirror"
    saved = ["../private/page.html", private, "films.test/file.html", "films.test/dir/page.html"]
    write_cache(root, [(f"/{number}", 200, None, name) for number, name in enumerate(saved)])
    log = "".join(
        f"0\t0\t0\t200\tadded\ttext/html\t\thttp://films.test/log{number}\t{name}\t(from )\n"
        for number, name in enumerate(saved)
    )
    write(root, {"films.test/a.html": saved_page("films.test/a"), "hts-cache/new.txt": log})
    (root / "films.test/file.html").symlink_to(private)
    (root / "films.test/dir").symlink_to(private.parent)
    archive = locate(str(root))
    assert titles_in(archive) == {"http://films.test/a": "A page"}
    assert archive.get(private.as_uri()) is None


def test_a_cache_that_is_a_link_out_of_the_mirror_is_not_read(tmp_path):
    write_cache(tmp_path / "private", [("/", 200, "<p>Private", "")])
    write(tmp_path, {"mirror/hts-log.txt": ""})
    (tmp_path / "mirror/hts-cache").symlink_to(tmp_path / "private/hts-cache")
    with pytest.raises(UserError, match="holds no HTML page"):
        locate(str(tmp_path / "mirror"))


def test_a_page_that_unpacks_past_the_limit_is_refused_alone(tmp_path):
    entries = [("/large", 200, " " * ((64 << 20) + 1), ""), ("/small", 200, "<p>", "")]
    archive = locate(write_cache(tmp_path, entries))
    with pytest.raises(UserError, match="over the limit of 64 MB"):
        archive.get("http://films.test/large")
    assert archive.get("http://films.test/small").body == b"<p>"


@pytest.mark.slow
def test_a_cache_of_more_than_65535_pages_is_read_in_flat_memory(tmp_path):
    count = 70_000
    location = write_cache(tmp_path, ((f"/{n}", 200, f"<p>{n}", "") for n in range(count)))
    gc.collect()
    before = sys.getallocatedblocks()
    archive = locate(location)
    held = [
        sys.getallocatedblocks() - before for n, _ in enumerate(archive.urls()) if n % 1000 == 999
    ]
    assert len(held) == count // 1000
    assert max(held) < count / 10
    assert archive.get("http://films.test/69999").body == b"<p>69999"
