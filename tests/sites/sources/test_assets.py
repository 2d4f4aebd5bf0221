from redundancy_spiders.sites.sources import locate


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_a_folder_gives_its_styles_and_nothing_else(tmp_path):
    inside = {"site/a.html": "<p>A", "site/css/a.css": "p {}", "site/keys.txt": "secret"}
    write(tmp_path, inside | {"outside.css": "secret"})
    (tmp_path / "site/linked.css").symlink_to(tmp_path / "outside.css")
    root = (tmp_path / "site").as_uri()
    for source in map(locate, (f"{tmp_path}/site", f"{tmp_path}/site/a.html")):
        assert source.asset(f"{root}/css/a.css?v=2") == source.asset("file:///css/a.css") == b"p {}"
        for name in ("keys.txt", "linked.css", "../outside.css", "%2e%2e/outside.css"):
            assert source.asset(f"{root}/{name}") is None


def test_a_mirror_gives_styles_by_their_first_addresses(tmp_path):
    # The last is how HTTrack names b.css?v=2.
    files = {"index.html": "<p>A", "css/a.css": "a {}", "css/b5e1f.css": "b {}"}
    write(tmp_path, {f"shop.test/{name}": text for name, text in files.items()})
    write(tmp_path, {"hts-log.txt": ""})
    mirror = locate(str(tmp_path))
    assert mirror.asset("http://shop.test/css/a.css") == b"a {}"
    assert mirror.asset("http://shop.test/css/b.css?v=2") == b"b {}"
    assert mirror.asset("http://shop.test/css/c.css") is None
