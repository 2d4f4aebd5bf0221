"""Crawls an unchanged loopback site with ETags twice into one store, and counts the bytes sent.

Run it from the project's root: python -m benchmarks.revisiting [PAGES]
"""

import argparse
import json
import random
import tempfile
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from benchmarks.timing import time_scrapy

WORDS_A_PAGE = 2500
WRAPPER = {
    "format": 2,
    "site": "shop",
    "domain": "goods",
    "method": "by hand",
    "attributes": {"name": {"rules": [{"xpath": "//h1"}]}},
}


class Handler(BaseHTTPRequestHandler):
    """Pages link to each other as a tree, so most are found only behind an unchanged one."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    pages = 0
    sent: list[int] = []

    def do_GET(self) -> None:
        if not self.path.startswith("/goods/"):
            self._send("404 Not Found")
            return
        body = self._page(int(self.path.removeprefix("/goods/")))
        tag = f'"{zlib.crc32(body):x}"'
        if self.headers["If-None-Match"] == tag:
            self._send("304 Not Modified", tag)
        else:
            self._send("200 OK", tag, body)

    def _page(self, number: int) -> bytes:
        children = range(10 * number + 1, min(10 * number + 11, self.pages))
        links = "".join(f'<a href="/goods/{child}">See also</a>' for child in children)
        chance = random.Random(number)
        text = " ".join(f"word{chance.randrange(1000)}" for _ in range(WORDS_A_PAGE))
        return f"<html><body><h1>Article {number}</h1><p>{text}</p>{links}</body></html>".encode()

    def _send(self, status: str, tag: str = '""', body: bytes = b"") -> None:
        head = (
            f"HTTP/1.1 {status}\r\nDate: {self.date_time_string()}\r\nETag: {tag}\r\n"
            f"Content-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self.sent.append(self.wfile.write(head.encode() + body))


def crawl(url: str, folder: Path, feed: str) -> int:
    """The bytes that the site sent, headers included."""
    Handler.sent.clear()
    settings = ["STORE=items.db", "DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=0"]
    arguments = ["-a", "wrapper=shop.json", "-a", f"source={url}", "-O", feed]
    time_scrapy("crawl", "site", *arguments, *(f"--set={each}" for each in settings), cwd=folder)
    return sum(Handler.sent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="?", type=int, default=1000)
    Handler.pages = parser.parse_args().pages
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory() as name,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        folder, url = Path(name), f"http://127.0.0.1:{server.server_port}/goods/0"
        (folder / "shop.json").write_text(json.dumps(WRAPPER))
        first, second = (crawl(url, folder, feed) for feed in ("1.jsonl", "2.jsonl"))
        server.shutdown()
        feeds = [(folder / feed).read_bytes() for feed in ("1.jsonl", "2.jsonl")]
        if feeds[0] != feeds[1] or feeds[0].count(b"\n") != Handler.pages:
            raise RuntimeError("The feeds differ, or lack a page")
        print(f"first crawl  {first:12,} bytes")
        print(f"second crawl {second:12,} bytes, {second / first:.2%}")
        print(f"store        {(folder / 'items.db').stat().st_size:12,} bytes")


if __name__ == "__main__":
    main()
