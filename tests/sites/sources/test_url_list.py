import json

import openpyxl
import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.sources import UrlList, locate

A, B = "https://films.test/a,b;c?x=1&y=2", "https://films.test/café"
LISTED = UrlList((A, "https://films.test/caf%C3%A9"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("urls.txt", f"{A}\n{B}"),
        ("urls.txt", f"# My films, all of them\r\n\r\n  {A}\xa0\r\n{B}\r\n{A}\r\n"),
        ("urls.txt", f"Films to fetch, 2024\r{A}\r{B}\r"),
        ("urls.txt", f"<{A}>\n'{B}'\n"),
        ("urls.csv", f'URL\n"{A}"\n{B}\n'),
        ("urls.csv", f'"{A}",,\n{B},,\n,,\n'),
        ("urls.csv", f'Films;\n\ntitle;url\nAlien;"{A}"\nCafé;{B}\n'),
        ("urls.csv", f'poster,url\nhttps://films.test/1.png,"{A}"\nhttps://films.test/2.png,{B}\n'),
        ("urls.tsv", f"{A}\tAlien\n{B}\tCafé\n"),
        ("urls.json", json.dumps([A, B])),
        ("feed.jsonl", "\n".join(json.dumps({"title": "A film", "url": url}) for url in (A, B))),
        (
            "sitemap.xml",
            f"<?xml version='1.0'?><urlset><url><loc>{A.replace('&', '&amp;')}</loc></url>"
            f"<url><loc><![CDATA[{B}]]></loc></url></urlset>",
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_is_read_however_it_was_saved(name, text, encoding, tmp_path):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert locate(str(tmp_path / name)) == LISTED


def test_a_workbook_is_a_list_too(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Title", "URL"], ["Alien", A], ["Café", B]):
        workbook.active.append(row)
    workbook.save(tmp_path / "urls.xlsx")
    assert locate(str(tmp_path / "urls.xlsx")) == LISTED


def test_paths_start_at_the_lists_own_folder(tmp_path):
    pages = [tmp_path / "pages" / name for name in ("c, d.html", "b.html", "a.html")]
    pages[0].parent.mkdir()
    for page in pages:
        page.write_text("<p>")
    listed = f'pages/c, d.html\n"pages\\b.html"\n{pages[2].as_uri()}\n'
    (tmp_path / "paths.txt").write_text(listed)
    (tmp_path / "both.txt").write_text(listed + A)
    both = locate(str(tmp_path / "both.txt"))
    assert both.urls == (A,)
    for archive in (locate(str(tmp_path / "paths.txt")), both.files):
        assert list(archive.urls()) == [page.as_uri() for page in pages]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# Nothing yet\n", "lists no URL"),
        (f"{A}\n\nhtps://films.test/b\n", "line 3: 'htps://films.test/b' is neither"),
        (f"pages/gone.html\n{A}\n", "line 1: 'pages/gone.html' is neither"),
        ("films.test/a\n", "write https://films.test/a"),
        ("<sitemapindex><sitemap>", "lists sitemaps"),
    ],
)
def test_a_faulty_list_is_refused_with_the_line(text, cause, tmp_path):
    (tmp_path / "urls.txt").write_text(text)
    with pytest.raises(UserError, match=cause):
        locate(str(tmp_path / "urls.txt"))
