"""A web server on loopback for one demo site."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlsplit

ROBOTS_TXT = "User-agent: *\nDisallow: /admin/\n"


class Visit(NamedTuple):
    method: str
    path: str
    fields: Mapping[str, str]
    """Those of the query and those of a posted form."""


class Html(NamedTuple):
    text: str
    charset: str = "utf-8"

    @property
    def body(self) -> bytes:
        return self.text.encode(self.charset, "xmlcharrefreplace")

    @property
    def content_type(self) -> str:
        return f"text/html; charset={self.charset}"


class File(NamedTuple):
    body: bytes
    content_type: str


Site = Callable[[Visit], Html | File | None]


class DemoServer(ThreadingHTTPServer):
    """Serves a site for the length of a `with` block, on a free port unless one is given."""

    def __init__(self, site: Site, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.site = site
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.visits: list[Visit] = []

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: DemoServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        posted = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        visit = Visit(self.command, url.path, dict(parse_qsl(f"{url.query}&{posted}")))
        self.server.visits.append(visit)
        if visit.path == "/robots.txt":
            self._send("text/plain", ROBOTS_TXT.encode())
        elif page := self.server.site(visit):
            self._send(page.content_type, page.body)
        else:
            self.send_error(404)

    def do_POST(self) -> None:
        self.do_GET()

    def _send(self, content_type: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal for the crawl's own output."""
