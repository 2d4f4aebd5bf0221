"""A web server on loopback, which remembers what it was asked."""

import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


@dataclass
class Visit:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def fields(self):
        """The fields of the query string and of a posted form."""
        return dict(parse_qsl(urlsplit(self.target).query) + parse_qsl(self.body.decode()))


class Server:
    """Serves a folder, a dictionary of answers by path, or a function of a `Visit`.

    An answer is HTML, a `Reply`, None for 404, or a function of a `Visit` that returns one.
    """

    def __init__(self, site, tls=None):
        self.site = site
        self.visits = []
        self._http = _QuietServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [visit.path for visit in self.visits]

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class _QuietServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """Crawlers hang up on slow and large answers, which is no fault of the server's."""


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        server = self.server.owner
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        visit = Visit(self.command, self.path, self.headers, body)
        server.visits.append(visit)
        answer = server.site
        if isinstance(answer, Path):
            self.directory = str(answer)
            super().do_GET()
            return
        if isinstance(answer, dict):
            answer = answer.get(visit.target, answer.get(visit.path))
        if callable(answer):
            answer = answer(visit)
        if answer is None:
            answer = Reply("Not found", 404)
        self._send(answer if isinstance(answer, Reply) else Reply(answer))

    def do_POST(self):
        self.do_GET()

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(body))}
        self.send_response(reply.status)
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
