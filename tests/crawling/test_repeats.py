from tests.crawling.films import crawl, film, numbers_in, page, skipped


def test_pages_with_one_canonical_url_are_one_item_unless_their_records_differ(tmp_path, serve):
    def naming(canonical, number, note=""):
        return f'<link rel="Canonical" href="{canonical}">{note}{film(number)}'

    pages = {
        "/film/1": film(1),
        "/new/film-1": naming("/film/1", 1, "New"),
        "/film/1?from=home": "You came from home." + film(1),
        "/a/2": naming("/film/2", 2, "A"),
        "/b/2": naming("/film/2", 2, "B"),
        "/film/3": naming("/", 3),
        "/film/4": naming("/", 4),
        f"/film/{1:032}": "One cut" + film(6),
        f"/film/{2:032}": "Another" + film(6),
        "/show?id=5": "The original" + film(5),
        "/show?id=6": "The remake" + film(5),
    }
    server = serve({"/": page(links=pages), **pages})
    result = crawl(tmp_path, server.url + "/", "-s", "CONCURRENT_REQUESTS=1")
    assert numbers_in(tmp_path / "items.jsonl") == [1, 2, 3, 4, 5, 5, 6, 6]
    assert skipped(result) == {"the same page again under another URL": 3}
