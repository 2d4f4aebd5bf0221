"""The project outside its checkout: installed from a wheel or from git, and on scrapyd."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from seeds.demo import SITES, DemoServer
from tests.crawling.films import write_films, write_wrapper
from tests.support.runner import ROOT, read_items

pytestmark = pytest.mark.slow

PROGRAMS = Path(sys.executable).parent
SCRAPYD = """
[scrapyd]
bind_address = 127.0.0.1
http_port = {port}
items_dir = items
poll_interval = 0.2
"""


def run(*command, cwd):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    environment["no_proxy"] = "127.0.0.1"
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def checkout(tmp_path):
    copy = tmp_path / "checkout"
    for folder in ("redundancy_spiders", "seeds"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("README.md", "pyproject.toml", "scrapy.cfg", "setup.py"):
        shutil.copy(ROOT / file, copy)
    return copy


def check_commands(command, folder):
    """Every command that needs a file of the package's own: a domain, a template or a script."""
    folder.mkdir()
    mirrors = ROOT / "seeds/mirrors"
    run(command, "train", "movies", mirrors / "cinedex", mirrors / "reelguide", cwd=folder)
    run(command, "crawl", "movies", "-a", "site=cinedex", "-O", "one.jsonl", cwd=folder)
    run(command, "crawl", "movies", "-a", "site=reelguide", "-O", "other.xlsx", cwd=folder)
    run(command, "merge", "one.jsonl", "other.xlsx", "-O", "films.csv", cwd=folder)
    run(command, "grow", "books", "films.csv", "--out", "grown", cwd=folder)
    run(command, "run", "output/wrappers", cwd=folder)
    assert read_items(folder / "output/runs/cinedex/rows.jsonl") == read_items(folder / "one.jsonl")
    assert len(read_items(folder / "one.jsonl")) == 24
    assert "Ridley Scott" in (folder / "films.csv").read_text("utf-8")
    assert "<table" in (folder / "output/wrappers/movies/report.html").read_text("utf-8")
    line = [command, "review", "--no-browser"]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as review:
        try:
            script = f"{review.stdout.readline().strip()}main.js"
            assert b"import" in build_opener(ProxyHandler({})).open(script).read()
        finally:
            review.terminate()


def test_the_command_works_from_a_wheel_and_from_a_git_url(checkout, tmp_path):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip, command = (tmp_path / "venv/bin" / name for name in ("pip", "redundancy-spiders"))

    run(pip, "wheel", "--no-deps", checkout, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    run(pip, "install", "--no-compile", wheel, cwd=tmp_path)
    shipped = {path.name for path in tmp_path.glob("venv/lib/*/*/redundancy_spiders/seeds/*")}
    assert shipped == {"books", "cars", "forge", "lexicon", "movies", "qualifiers.toml"}
    check_commands(command, tmp_path / "from-wheel")

    run(pip, "uninstall", "--yes", "redundancy-spiders", cwd=tmp_path)
    assert not command.exists()
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (["init"], ["add", "."], ["commit", "--message", "All"]):
        run(*git, *arguments, cwd=checkout)
    run(pip, "install", "--no-deps", f"git+{checkout.as_uri()}", cwd=tmp_path)
    check_commands(command, tmp_path / "from-git")


@pytest.fixture
def scrapyd(tmp_path):
    """Asks a running scrapyd. Its `url` is where that listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "scrapyd.conf").write_text(SCRAPYD.format(port=port))

    def ask(endpoint, **fields):
        form = urlencode(fields, doseq=True).encode() if fields else None
        with build_opener(ProxyHandler({})).open(f"{ask.url}{endpoint}", form) as response:
            return json.load(response)

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    ask.url = f"http://127.0.0.1:{port}/"
    with subprocess.Popen(
        [PROGRAMS / "scrapyd"], cwd=tmp_path, stdout=subprocess.DEVNULL
    ) as server:
        try:
            wait_until(is_up)
            yield ask
        finally:
            server.terminate()


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_project_deploys_to_scrapyd_with_its_domains(checkout, scrapyd, tmp_path):
    with (checkout / "scrapy.cfg").open("a") as configuration:
        configuration.write(f"url = {scrapyd.url}\n")
    run(PROGRAMS / "scrapyd-deploy", cwd=checkout)
    write_wrapper(tmp_path / "wrapper.json")
    films = {"source": write_films(tmp_path / "pages", range(5)), "wrapper": "wrapper.json"}

    with DemoServer(SITES["motorlot"]) as dealer:
        cars = {"source": dealer.url, "setting": ["DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=0"]}
        for spider, arguments in (("site", films), ("search", cars)):
            job = {"project": "redundancy_spiders", "spider": spider, "jobid": "job"}
            assert scrapyd("schedule.json", **job, **arguments)["status"] == "ok"
        wait_until(lambda: scrapyd("daemonstatus.json")["finished"] == 2)

    items = tmp_path / "items/redundancy_spiders"
    assert [item["year"] for item in read_items(items / "site/job.jl")] == list(range(1900, 1905))
    assert "Ford" in {item["make"] for item in read_items(items / "search/job.jl")}
