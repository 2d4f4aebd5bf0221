"""What killing one of two workers costs a shared crawl. It needs redis-server.

python -m benchmarks.workers
"""

from __future__ import annotations

import json
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

PAGES = 1000
_LATENCY = 0.1
_WRAPPER = {
    "format": 1,
    "site": "numbers",
    "domain": "numbers",
    "method": "by hand",
    "attributes": {"title": {"rules": [{"xpath": "//h1"}]}},
}


class _Site(BaseHTTPRequestHandler):
    fetched: list[str] = []

    def do_GET(self) -> None:
        time.sleep(_LATENCY)
        body = "".join(f'<a href="/page/{number}">More</a>' for number in range(PAGES))
        if self.path.startswith("/page/"):
            self.fetched.append(self.path)
            body = f"<h1>Page {self.path}</h1>"
        self.send_response(200 if self.path == "/" or self.path.startswith("/page/") else 404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def _redis(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if "Ready to accept" in line)
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.terminate()


def crawl(site: str, kill: bool) -> tuple[float, int, int]:
    """The seconds, the pages fetched and the rows stored. A kill comes halfway."""
    _Site.fetched.clear()
    with TemporaryDirectory() as scratch, _redis(folder := Path(scratch)) as redis:
        (folder / "wrapper.json").write_text(json.dumps(_WRAPPER))
        command = [sys.executable, "-m", "redundancy_spiders", "crawl", "site"]
        command += ["-a", f"source={site}", "-a", "wrapper=wrapper.json", "-s", "STORE=items.db"]
        for setting in (f"REDIS_URL={redis}", "DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=0"):
            command += ["-s", setting]
        started = time.perf_counter()
        workers = [subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) for _ in "ab"]
        while kill and len(_Site.fetched) < PAGES / 2 and workers[0].poll() is None:
            time.sleep(0.01)
        if kill:
            workers[0].kill()
        for worker in workers:
            worker.wait()
        with closing(sqlite3.connect(folder / "items.db")) as database:
            (rows,) = database.execute("SELECT count(*) FROM numbers").fetchone()
        return time.perf_counter() - started, len(_Site.fetched), rows


def main() -> None:
    if not shutil.which("redis-server"):
        print("The workers' benchmark is left out: install redis-server.")
        return
    with ThreadingHTTPServer(("127.0.0.1", 0), _Site) as server:
        server.handle_error = lambda *arguments: None  # The killed worker hangs up.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        whole, killed = (crawl(f"http://127.0.0.1:{server.server_port}/", k) for k in (False, True))
    print("| Two workers | Time | Pages fetched | Rows |\n|---|---|---|---|")
    for name, (seconds, fetched, rows) in (("Both finish", whole), ("One is killed", killed)):
        print(f"| {name} | {seconds / whole[0]:.2f} ({seconds:.0f} s) | {fetched} | {rows} |")


if __name__ == "__main__":
    main()
