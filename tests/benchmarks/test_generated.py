import json
import os
import subprocess
import sys

import lxml.html

from benchmarks.generated import write_sites
from redundancy_spiders.learning.evaluation.datasets import find_sites
from tests.support.runner import ROOT

COUNT = 30


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def all_text(path):
    root = lxml.html.fromstring(path.read_text(encoding="utf-8"))
    return " ".join([root.text_content(), *root.xpath("//@*")]).replace("\xa0", " ")


def test_sites_are_the_same_in_every_process_and_hold_their_true_values(tmp_path):
    write_sites(tmp_path / "first", COUNT)
    command = ["-m", "benchmarks.generated", tmp_path / "second", f"--count={COUNT}"]
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, *command], cwd=ROOT, env=environment, check=True)
    assert files_in(tmp_path / "first") == files_in(tmp_path / "second")

    sites = find_sites(tmp_path / "first")
    assert len(sites) == COUNT
    for site in sites:
        assert site.truth.lists_records == site.name.endswith("-results")
        assert site.truth.absent
        texts = {path.name: all_text(path) for path in site.pages.iterdir()}
        for record in site.truth.records:
            assert not set(site.truth.absent) & set(record.values)
            for spellings in (value for values in record.values.values() for value in values):
                written = [*spellings, json.dumps(spellings[0])]
                assert any(text in texts[record.page] for text in written), (site.name, spellings)
