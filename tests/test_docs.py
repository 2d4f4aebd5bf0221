"""The manual's snippets work. Each page's commands run in order, in a folder of its own."""

import argparse
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import msgspec
import pytest
from scrapy.commands import ScrapyHelpFormatter
from scrapy.settings import Settings
from scrapy.utils.misc import walk_modules_iter

from redundancy_spiders.learning.evaluation.truth import read_truth
from redundancy_spiders.scraper.running.entries import own_options
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.wrappers.files import parse_wrapper
from redundancy_spiders.wrappers.rules import Rule
from seeds.demo import PORTS, SITES, DemoServer
from tests.crawling.test_sharing import redis_url  # noqa: F401
from tests.support.runner import ROOT, read_items, run_scrapy, start_scrapy
from tests.test_installed import checkout, scrapyd, wait_until  # noqa: F401

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SET_UP = re.compile(r"make install|\. \.venv/bin/activate|pip install |python -m seeds\.demo")
"""`test_installed.py` installs the package, and a fixture serves the demo sites."""
SURE_OUTPUT = re.compile(
    r"^ *(?:Wrote .*|That is .*|Stored \d+ items|New records.*|\w+(?: +[\d-]+){5}$)|\d+ items in",
    re.MULTILINE,
)
"""What a command prints whatever weights the learner has."""
NO_WAITING = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": 0}

MANUAL = {
    page: page.read_text(encoding="utf-8")
    for pattern in ("README.md", "CHANGELOG.md", "docs/*.md", "seeds/**/README.md")
    for page in sorted(ROOT.glob(pattern))
}


def blocks_in(page, language):
    return [text for kind, text in BLOCK.findall(MANUAL[ROOT / page]) if kind == language]


def commands_in(text):
    """Each command with the output that is shown for it."""
    for kind, block in BLOCK.findall(text):
        if kind == "console":
            yield from COMMAND.findall(block)
        elif kind == "sh":
            yield from ((line, "") for line in block.splitlines() if not SET_UP.match(line))
        elif kind == "crontab":
            yield block.split(maxsplit=5)[-1].replace("/path/to/checkout", "."), ""


PAGES = [str(page.relative_to(ROOT)) for page, text in MANUAL.items() if any(commands_in(text))]


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "seeds", tmp_path / "seeds")
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "output").mkdir()
    return tmp_path


@pytest.fixture(scope="module")
def addresses():
    """For each address that the manual gives a demo site, the one where it is served now."""
    with ExitStack() as stack:
        servers = {name: stack.enter_context(DemoServer(site)) for name, site in SITES.items()}
        yield {
            f"http://127.0.0.1:{PORTS[name]}": server.url.rstrip("/")
            for name, server in servers.items()
        }


def run(*line, cwd, settings="from redundancy_spiders.settings import *"):
    """In a new process, whose Scrapy does not wait between requests."""
    quick = "".join(f"{name} = {value}\n" for name, value in NO_WAITING.items())
    (cwd / "quick.py").write_text(f"{settings}\n{quick}")
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    environment |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": f"{cwd}{os.pathsep}{ROOT}",
    }
    if "scrapyd-deploy" not in line:  # It packs the settings that scrapy.cfg names.
        environment["SCRAPY_SETTINGS_MODULE"] = "quick"
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 300}
    return subprocess.run(line, cwd=cwd, env=environment, **options)


def run_command(command, cwd):
    program, *words = shlex.split(command.replace("\\\n", ""))
    if program != "scrapy":
        return run("bash", "-c", command, cwd=cwd)
    if words[0] == "review":
        return open_review(words, cwd)
    if words[0] == "runspider":
        words += [f"--set={name}={value}" for name, value in NO_WAITING.items()]
    return run_scrapy(*words, cwd=cwd)


def open_review(words, cwd):
    with start_scrapy(*words, "--no-browser", cwd=cwd) as review:
        try:
            page = build_opener(ProxyHandler({})).open(review.stdout.readline().strip())
            return subprocess.CompletedProcess(words, int(page.status != 200), "", "")
        finally:
            review.terminate()


def follow(page, cwd, addresses):
    """Run a page's commands, and return what the last one printed."""
    for command, shown in commands_in(MANUAL[ROOT / page]):
        served = re.sub(r"\w+://127\.0\.0\.1:\d+", lambda found: addresses[found[0]], command)
        result = run_command(served, cwd)
        printed = result.stdout + result.stderr
        assert result.returncode == 0, f"$ {command}\n{printed}"
        for text in SURE_OUTPUT.findall(shown):
            assert text in printed, f"$ {command}\n{printed}"
    return result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if page != "docs/deploying.md"])
def test_the_commands_of_a_page_do_what_it_shows(page, project, addresses):
    follow(page, project, addresses)
    for query in blocks_in(page, "sql"):
        with closing(sqlite3.connect(next(project.glob("output/*.db")))) as database:
            assert database.execute(query).fetchall()


@pytest.mark.slow
@pytest.mark.service
@pytest.mark.skipif(
    not (shutil.which("redis-server") and shutil.which("curl")),
    reason="redis-server or curl is not installed",
)
def test_a_wrapper_runs_in_each_other_place(checkout, scrapyd, redis_url, addresses, tmp_path):  # noqa: F811
    services = {"redis://127.0.0.1:6379": redis_url, "http://127.0.0.1:6800": scrapyd.url[:-1]}
    job = json.loads(follow("docs/deploying.md", checkout, addresses | services))["jobid"]

    (settings,) = blocks_in("docs/deploying.md", "python")
    page = f"{addresses['http://127.0.0.1:8101']}/film/alien-1979.html"
    spider = f"class Own(scrapy.Spider):\n name = 'own'\n start_urls = [{page!r}]\n"
    (checkout / "own.py").write_text(f"import scrapy\n{spider} def parse(self, _): return ()\n")
    result = run("scrapy", "runspider", "own.py", "-o", "-:jsonl", cwd=checkout, settings=settings)
    assert "Ridley Scott" in result.stdout, result.stderr

    wait_until(lambda: scrapyd("daemonstatus.json")["finished"] == 1)
    assert len(read_items(tmp_path / f"items/redundancy_spiders/site/{job}.jl")) == 24
    assert len((checkout / "output/films.csv").read_text("utf-8").splitlines()) == 1 + 24


@pytest.mark.slow
@pytest.mark.parametrize("page", ["docs/python.md", "docs/agents.md"])
def test_the_python_examples_print_what_their_comments_say(page, project):
    code = "\n".join(blocks_in(page, "python"))
    result = run(sys.executable, "-c", code, cwd=project)
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == re.findall(r"print\(.*  # (.*)", code)


def test_the_example_files_load(tmp_path):
    def saved(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    wrapper, rule = blocks_in("docs/wrappers.md", "json")
    assert list(parse_wrapper(wrapper, "example").attributes) == ["title", "director", "year"]
    assert msgspec.json.decode(rule, type=Rule).data == "ld+json"

    client = json.loads(*blocks_in("docs/agents.md", "json"))
    assert client["mcpServers"]["tables"]["args"][0] == "mcp"

    truth = read_truth(saved("truth.jsonl", *blocks_in("docs/evaluation.md", "json")))
    assert list(truth.records[0].values) == ["title", "runtime"]

    saved("jobs.run.toml", *blocks_in("docs/running.md", "toml"))
    assert own_options(tmp_path / "jobs.json").settings == {"DOWNLOAD_DELAY": 5}

    attributes, profiles = blocks_in("docs/domains.md", "toml")
    saved("domain.toml", attributes)
    saved("sites.toml", profiles)
    domain = load_domain(str(tmp_path), [saved("seeds.csv", *blocks_in("docs/domains.md", "csv"))])
    assert (domain.attributes["weight"].type, domain.attributes["budget"].type) == ("mass", "money")
    assert list(domain.profiles) == ["example"]

    cars = load_domain("autos", [saved("cars.xml", *blocks_in("docs/methods.md", "xml"))])
    assert list(cars.attributes) == ["make", "model"]


def test_each_option_is_in_the_manual_and_its_help_survives_any_width(monkeypatch):
    manual = "".join(MANUAL.values())
    for module in list(walk_modules_iter("redundancy_spiders.commands"))[1:]:
        command = module.Command()
        command.settings = Settings()
        parser = argparse.ArgumentParser(formatter_class=ScrapyHelpFormatter, add_help=False)
        command.add_options(parser)
        for width in range(60, 120, 4):
            monkeypatch.setenv("COLUMNS", str(width))
            own, _ = parser.format_help().split("Global Options")
            assert "===" not in own.partition("\n  -")[2], module.__name__
        for option in re.findall(r"^  (-[\w-]+)", own, re.MULTILINE):
            assert re.search(rf"{option}\b", manual), (module.__name__, option)


def test_commands_are_told_from_their_output_and_from_other_blocks():
    text = "```console\n$ one \\\n  two\noutput\n$ three\n```\n```text\n$ four\n```\n"
    assert list(commands_in(text)) == [("one \\\n  two", "output\n"), ("three", "")]


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\((docs/\w+\.md)", MANUAL[ROOT / "README.md"]))
    assert linked == {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}


def test_every_page_that_the_code_names_exists():
    sources = (path.read_text("utf-8") for path in ROOT.glob("redundancy_spiders/**/*.py"))
    named = {name for source in sources for name in re.findall(r"docs/\w+\.md", source)}
    assert named
    assert {ROOT / name for name in named} <= MANUAL.keys()


def test_every_link_leads_to_a_file_and_its_heading():
    def anchors(text):
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page, text in MANUAL.items():
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(MANUAL[target]), (page.name, file, anchor)
