import codecs

import pytest

from redundancy_spiders.pages.decoding import decode, is_page
from redundancy_spiders.sites.sources import locate
from redundancy_spiders.tables.reading import to_text

TEXTS = {
    "cp1252": "Le Fabuleux Destin d’Amélie Poulain, à 9 € – “coração”, Größe",
    "cp1250": "Popiół i diament to film, który wyreżyserował Andrzej Wajda. Żołnierz w Łodzi.",
    "cp1251": "Броненосец Потёмкин — немой исторический фильм, снятый режиссёром Эйзенштейном.",
    "koi8-r": "Броненосец Потемкин, немой исторический фильм, снятый режиссером Эйзенштейном.",
    "cp1253": "Ο Θίασος είναι ελληνική ταινία του Θόδωρου Αγγελόπουλου, που γυρίστηκε στην Ελλάδα.",
    "shift_jis": "七人の侍は、黒澤明が監督した日本の時代劇映画である。主演は三船敏郎と志村喬。",
    "euc-jp": "七人の侍は、黒澤明が監督した日本の時代劇映画である。主演は三船敏郎と志村喬。",
    "gbk": "霸王别姬是一部由陈凯歌导演的中国电影，讲述了两位京剧演员半个世纪的悲欢离合。",
    "big5": "悲情城市是一部由侯孝賢導演的台灣電影，講述了一個家族在時代變遷中的故事。",
    "euc-kr": "기생충은 봉준호 감독이 연출한 대한민국의 영화이다. 송강호가 주연을 맡았다.",
}


def page(text, meta=None):
    declaration = f'<meta http-equiv="Content-Type" content="text/html; charset={meta}">'
    return f"<html><head>{declaration if meta else ''}</head><p>{text}</p></html>"


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize(
    ("header", "meta"),
    [("right", None), (None, "right"), (None, None), ("right", "utf-8"), ("no-such", "right")],
)
def test_a_legacy_page_is_read_however_it_is_declared(encoding, header, meta):
    header, meta = (encoding if name == "right" else name for name in (header, meta))
    html = page(TEXTS[encoding], meta)
    assert decode(html.encode(encoding), header) == html


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("windows-1250", "Łódź"), ("euc-kr", "김치"), ("windows-1251", "ЖэК"), ("latin1", "¥¥¥¥")],
)
def test_a_declaration_holds_however_odd_the_text(encoding, text):
    assert decode(page(text).encode(encoding), encoding) == page(text)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_byte_order_mark_beats_the_declarations(mark, encoding):
    html = page(TEXTS["shift_jis"], "iso-8859-1")
    body = mark + html.encode(encoding)
    assert decode(body, "iso-8859-1") == html
    assert is_page(body, "text/html")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [*TEXTS.items(), ("cp1252", "Alien,£5"), ("cp1252", "São Paulo"), ("shift_jis", "エイリアン")],
)
def test_a_table_is_read_in_the_encoding_that_it_was_saved_in(encoding, text):
    assert to_text(f"title\n{text}\n".encode(encoding)) == f"title\n{text}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_counts_however_late_in_a_table_it_comes(encoding):
    text = "Alien,Ridley Scott\n" * 20_000 + "Léon,Luc Besson\n"
    assert to_text(text.encode(encoding)) == text


def test_one_bad_byte_does_not_overrule_a_right_declaration():
    body = page(TEXTS["shift_jis"]).encode("shift_jis") + b"\x81"
    assert TEXTS["shift_jis"] in decode(body, "shift_jis")


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        (b"<p>A fragment", "text/html; charset=utf-8", True),
        (b"Only text", None, True),
        (b"<!DOCTYPE html><p>", "text/plain", True),
        (b"<?xml version='1.0'?><!-- a --><html>", "application/xhtml+xml", True),
        (b"User-agent: *", "text/plain", False),
        (b"<?xml version='1.0'?><rss>", "application/xml", False),
        (b"%PDF-1.7 ...", "text/html", False),
        (b"\x89PNG\r\n\x1a\n", None, False),
        (b"RIFF\x10\x02\x00\x00WEBPVP8 \x04\x02\x01", "text/html", False),
        (b'{"title": "Alien"}', "text/html", False),
        (b"<html>", "image/png", False),
    ],
)
def test_pages_are_told_from_other_files(body, content_type, expected):
    assert is_page(body, content_type) is expected


@pytest.mark.parametrize("saved_as", ["gbk", "utf-8"])
def test_a_saved_page_is_read_though_its_meta_tag_may_be_outdated(saved_as, tmp_path):
    html = page(TEXTS["gbk"], "gb2312")
    (tmp_path / "film.html").write_bytes(html.encode(saved_as))
    folder = locate(str(tmp_path))
    stored = folder.get(next(folder.urls()))
    assert decode(stored.body, stored.charset) == html
