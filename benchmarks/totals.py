"""What the corpus's lists are read to say of their length, and what would then fail.

    python -m benchmarks.totals CORPUS

A line for each site whose first page is read to state a total or a page count, or to have a button
that needs a script. The corpus has no labels for those, so the lines are for reading.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import text_of
from redundancy_spiders.sites.pagination import api, envelope_of, next_pages
from redundancy_spiders.sites.pagination.surroundings import other_parts, scripted_control
from redundancy_spiders.sites.pagination.totals import stated_on
from redundancy_spiders.sites.pagination.turns import Turn


def record_nodes(page, records):
    """For each true record, the largest element that holds its own text and no other record's."""
    texts = [
        {t for v in each["values"].values() for t in v if isinstance(t, str)} for each in records
    ]
    owners = Counter(text for each in texts for text in each)
    parents = {}
    for node in page.texts:
        if next(node.parent.iterancestors("head"), None) is None:
            parents.setdefault(node.text, node.parent)
    own = ([text for text in each if owners[text] == 1 and text in parents] for each in texts)
    anchors = [parents[max(sorted(each), key=len)] for each in own if each]
    holds = Counter(element for each in anchors for element in each.iterancestors())
    nodes = [[each, *(e for e in each.iterancestors() if holds[e] == 1)][-1] for each in anchors]
    return nodes + nodes[-1:] * (len(records) - len(nodes))


def main(corpus):
    counts = Counter()
    for site in sorted(corpus.glob("*/*-results")):
        truth = list(map(json.loads, (site / "truth.jsonl").read_text("utf-8").splitlines()))
        name = truth[0]["page"]
        records = [each for each in truth if each["page"] == name]
        page = Page.parse("http://site.test/", decode((site / "pages" / name).read_bytes(), None))
        button, parts = None, []
        if page.is_json:
            stated, turns = api.read(Turn(page.url), envelope_of(page, len(records)), {})
        else:
            nodes, turns = record_nodes(page, records), next_pages(page)
            if not nodes:
                continue
            stated, parts = stated_on(page, nodes), other_parts(page, nodes)
            button = scripted_control(page, nodes, 1) if not turns else None
        found = {"total": stated.total, "pages": stated.pages, "letters": len(parts)}
        found["button"] = button is not None and (text_of(button) or button.tag)
        counts.update(["sites", *filter(found.get, found)])
        if said := ", ".join(f"{key} {value}" for key, value in found.items() if value):
            print(f"{site.name}: {len(records)} rows, {said}{', a way on' if turns else ''}")
    print(dict(counts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
