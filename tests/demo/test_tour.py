import csv
import shutil
import subprocess
import sys

import pytest

from seeds.demo.dealer import STOCK_SIZE
from seeds.demo.sites import FILMS
from tests.support.runner import ROOT


@pytest.mark.slow
def test_the_demo_ends_with_one_row_for_each_film(tmp_path):
    for folder in ("redundancy_spiders", "seeds"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "scrapy.cfg", tmp_path)

    result = subprocess.run(
        [sys.executable, "-m", "seeds.demo.tour"], cwd=tmp_path, capture_output=True, text=True
    )

    assert result.returncode == 0, result.stderr
    assert result.stdout.partition("$ ")[2].startswith("scrapy table http://")
    with (tmp_path / "output/table.csv").open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == STOCK_SIZE
    with (tmp_path / "output/films.csv").open(encoding="utf-8-sig") as file:
        merged = [(row["title"], row["year"]) for row in csv.DictReader(file)]
    assert sorted(merged) == sorted((film["title"], film["year"]) for film in FILMS)
    assert "Casablanca" in result.stdout.rpartition("$ scrapy merge")[2]
