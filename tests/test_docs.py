"""The `$ ` lines of the manual's `console` blocks run in order, in a scratch copy for each page."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from redundancy_spiders.wrappers.files import parse_wrapper
from seeds.demo import PORTS, SITES, DemoServer
from tests.support.runner import ROOT

BLOCK = re.compile(r"^ *```console\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^ *\$ ((?:.*\\\n)*.*)", re.MULTILINE)
NO_WAITING = "\nDOWNLOAD_DELAY = 0\nAUTOTHROTTLE_ENABLED = False\n"


def commands_in(text):
    return [command for block in BLOCK.findall(text) for command in COMMAND.findall(block)]


def blocks_in(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


MANUAL = {
    page: page.read_text(encoding="utf-8")
    for pattern in ("README.md", "docs/*.md", "seeds/**/README.md")
    for page in sorted(ROOT.glob(pattern))
}
PAGES = {page.name: found for page, text in MANUAL.items() if (found := commands_in(text))}


@pytest.fixture
def project(tmp_path):
    for folder in ("redundancy_spiders", "seeds", "benchmarks", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "scrapy.cfg", tmp_path)
    (tmp_path / "output").mkdir()
    with (tmp_path / "redundancy_spiders/settings.py").open("a") as settings:
        settings.write(NO_WAITING)
    return tmp_path


@pytest.fixture
def addresses():
    """For each address that the manual gives a demo site, the one where it is served now."""
    with ExitStack() as stack:
        servers = {name: stack.enter_context(DemoServer(site)) for name, site in SITES.items()}
        yield {
            f"http://127.0.0.1:{PORTS[name]}": server.url.rstrip("/")
            for name, server in servers.items()
        }


def test_commands_are_told_from_their_output_and_from_other_blocks():
    text = "```console\n$ one \\\n  two\noutput\n$ three\n```\n```sh\n$ four\n```\n"
    assert commands_in(text) == ["one \\\n  two", "three"]


def test_the_python_example_runs():
    example = blocks_in(MANUAL[ROOT / "docs/library.md"], "python")[-1]
    result = subprocess.run([sys.executable, "-c", example], cwd=ROOT, capture_output=True)
    assert result.stdout.startswith(b"['"), result.stderr


@pytest.mark.slow
def test_the_scraper_example_runs(tmp_path):
    (tmp_path / "seeds").symlink_to(ROOT / "seeds")
    (example,) = blocks_in(MANUAL[ROOT / "docs/python.md"], "python")
    result = subprocess.run([sys.executable, "-c", example], cwd=tmp_path, capture_output=True)
    assert result.stdout.endswith(b"['year', 'title', 'directed_by']\n"), result.stderr


@pytest.mark.slow
def test_the_agent_example_runs(project):
    (example,) = blocks_in(MANUAL[ROOT / "docs/agents.md"], "python")
    environment = os.environ | {"PATH": str(Path(sys.executable).parent)}
    command = [sys.executable, "-c", example]
    result = subprocess.run(command, cwd=project, env=environment, capture_output=True)
    assert result.stdout == b"24\n", result.stderr


def test_the_example_wrapper_loads():
    example = blocks_in(MANUAL[ROOT / "docs/wrappers.md"], "json")[0]
    assert list(parse_wrapper(example, "example").attributes) == ["title", "director", "year"]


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


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of_a_page_succeed(page, project, addresses):
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment["PYTHONPATH"] = str(project)
    for command in PAGES[page]:
        served = re.sub(r"http://127\.0\.0\.1:\d+", lambda m: addresses.get(m[0], m[0]), command)
        result = subprocess.run(
            ["bash", "-c", served],
            cwd=project,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert result.returncode == 0, f"$ {command}\n{result.stdout}{result.stderr}"
