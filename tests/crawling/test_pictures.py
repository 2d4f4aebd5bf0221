from io import BytesIO

from PIL import Image

from tests.crawling.films import crawl, page, write_wrapper
from tests.support.runner import error_of, read_items
from tests.support.server import Reply


def test_pictures_are_downloaded_from_the_site_and_from_named_hosts(tmp_path, serve):
    content = BytesIO()
    Image.new("RGB", (3, 2)).save(content, "PNG")
    picture = {"/a.png": Reply(content.getvalue(), headers={"Content-Type": "image/png"})}
    named, other = serve(picture), serve(picture)
    sources = ["/a.png", f"{named.url}/a.png", f"{other.url}/a.png", "/gone.png"]
    server = serve(picture | {"/": page("".join(f"<li><img src={s}>" for s in sources))})
    poster = {"poster": {"rules": [{"xpath": "img/@src"}], "type": "url"}}
    write_wrapper(tmp_path / "wrapper.json", records={"xpath": "//li"}, attributes=poster, pages={})
    options = ["-s", "IMAGES_STORE=pictures", "-a", "headers=X-Key: secret"]
    assert "with one of poster" in error_of(crawl(tmp_path, server.url, *options))

    options += ["-s", "IMAGES_URLS_FIELD=poster", "-s", f"IMAGES_ALLOWED_HOSTS={named.url[7:]}"]
    assert "Did not get 2 pictures" in crawl(tmp_path, server.url, *options).stderr
    paths = [item["images"] for item in read_items(tmp_path / "items.jsonl")]
    assert list(map(len, paths)) == [1, 1, 0, 0]
    with Image.open(tmp_path / "pictures" / paths[1][0]) as saved:
        assert saved.size == (3, 2)
    assert not other.visits
    assert not any(visit.headers["X-Key"] for visit in named.visits)
