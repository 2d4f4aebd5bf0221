"""Only for `scrapyd-deploy`, which packs an egg with setuptools. pyproject.toml has the rest."""

from pathlib import Path

from setuptools import find_packages, setup

DOMAINS = [path.parent.name for path in Path("seeds").glob("*/domain.toml")]

setup(
    packages=[*find_packages(include=["redundancy_spiders*"]), "redundancy_spiders.seeds"],
    package_dir={"redundancy_spiders.seeds": "seeds"},
    package_data={
        "redundancy_spiders.learning.learner": ["*.json"],
        "redundancy_spiders.seeds": [
            "*.toml",
            "lexicon/*",
            *(f"{name}/{files}" for name in DOMAINS for files in ("*.*", "values/*")),
        ],
    },
)
