"""What an output must leave alone."""

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.files import FeedFile
from redundancy_spiders.wrappers.files import save_wrapper
from tests.support.runner import error_of


def test_no_output_replaces_an_input(scrapy, crawl_arguments, tmp_path):
    (tmp_path / "alias.json").symlink_to("shop.json")
    for name in ("urls.csv", "a.partial.csv"):
        (tmp_path / name).write_text("url\npages/0.html\n")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    for command in (
        [*crawl_arguments(), "-O", "alias.json"],
        [*crawl_arguments("urls.csv"), "-o", tmp_path / "urls.csv"],
        ["diff", "urls.csv", "a.partial.csv", "-O", "a.csv"],
    ):
        assert "would be overwritten" in error_of(scrapy(*command))
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


def test_a_read_only_wrapper_stays(tmp_path, wrapper):
    (path := tmp_path / "shop.json").touch(0o444)
    with pytest.raises(UserError, match="read-only"):
        save_wrapper(wrapper, path)
    assert path.read_bytes() == b""


def test_a_partial_feed_is_as_private_as_its_feed(tmp_path):
    (tmp_path / "a.csv").touch(0o600)
    (tmp_path / "a.partial.csv").touch(0o644)
    feed = FeedFile(tmp_path / "a.csv", "csv")
    with feed.open():
        assert feed.partial.stat().st_mode & 0o777 == 0o600
    feed.release()
