"""`scrapy run` on twenty loopback sites, against a `scrapy crawl` for each.

python -m benchmarks.running
"""

from __future__ import annotations

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Cost, time_scrapy

SITES, PAGES, ROWS = 20, 5, 50
_LATENCY = 0.05
_WRAPPER = {
    "format": 3,
    "site": "numbers",
    "domain": "numbers",
    "method": "by hand",
    "records": {"xpath": "//li", "link": {"xpath": "a/@href"}},
    "attributes": {"title": {"rules": [{"xpath": "a"}]}, "price": {"rules": [{"xpath": "b"}]}},
}


class _Site(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        time.sleep(_LATENCY)
        page = int(self.path.partition("page=")[2] or 0)
        is_page = 1 <= page <= PAGES  # A crawl tries the page after the last.
        numbers = range(page * ROWS - ROWS, page * ROWS) if is_page else ()
        body = "".join(f'<li><a href="/item/{n}">Item {n}</a> <b>${n}</b></li>' for n in numbers)
        body += f'<a rel="next" href="/?page={page + 1}">Next</a>' if page < PAGES else ""
        self.send_response(200 if is_page else 404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments: object) -> None:
        pass


def separately(folder: Path, at_once: int) -> Cost:
    def crawl(number: int) -> Cost:
        feed = f"{at_once}-at-once/{number}/rows.jsonl"
        return time_scrapy("crawl", "site", "-a", f"wrapper={number}.json", "-O", feed, cwd=folder)

    started = time.perf_counter()
    with ThreadPoolExecutor(at_once) as threads:
        costs = list(threads.map(crawl, range(SITES)))
    megabytes = sum(sorted(cost.megabytes for cost in costs)[-at_once:])
    return Cost(time.perf_counter() - started, sum(cost.cpu for cost in costs), megabytes)


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        for number in range(SITES):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _Site))
            threading.Thread(target=server.serve_forever, daemon=True).start()
            source = {"location": f"http://127.0.0.1:{server.server_port}/?page=1", "paged": True}
            (folder / f"{number}.json").write_text(json.dumps(_WRAPPER | {"source": source}))
        time_scrapy("run", ".", "--out", "run", cwd=folder)  # The second has feeds to compare.
        costs = {
            "`scrapy run`": time_scrapy("run", ".", "--out", "run", cwd=folder),
            "Twenty commands, one after another": separately(folder, 1),
            "Twenty commands at once": separately(folder, SITES),
        }
        feeds = [feed.read_bytes().count(b"\n") for feed in folder.glob("*/*/rows.jsonl")]
        assert feeds == [PAGES * ROWS] * SITES * len(costs), feeds
    run = costs["`scrapy run`"]
    print("| | Time | CPU time | Memory |\n|---|--:|--:|--:|")
    for name, (wall, cpu, megabytes) in costs.items():
        times = f"{wall / run.wall:.1f} ({wall:.0f} s) | {cpu / run.cpu:.1f} ({cpu:.1f} s)"
        print(f"| {name} | {times} | {megabytes:,.0f} MB |")


if __name__ == "__main__":
    main()
