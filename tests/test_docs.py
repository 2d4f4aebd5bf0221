"""The `$ ` lines of the manual's `console` blocks run in order, in a scratch copy for each page."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from seeds.demo import PORTS, SITES, DemoServer
from tests.support.runner import ROOT

BLOCK = re.compile(r"^ *```console\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^ *\$ ((?:.*\\\n)*.*)", re.MULTILINE)
NO_WAITING = "\nDOWNLOAD_DELAY = 0\nAUTOTHROTTLE_ENABLED = False\n"


def commands_in(text):
    return [command for block in BLOCK.findall(text) for command in COMMAND.findall(block)]


PAGES = {
    page.name: commands
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (commands := commands_in(page.read_text(encoding="utf-8")))
}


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
