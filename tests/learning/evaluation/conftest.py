import html
import json

import pytest

ADJECTIVES = "Silent Crimson Hollow Distant Broken Golden".split()
NOUNS = "Harbour Orchard Lantern Compass".split()
PEOPLE = ["Ana Lima", "Bruno Keller", "Chen Wei", "Dara O'Neill", "Emil Novak"]
RECORDS = [
    {"title": f"{adjective} {noun} & Sons", "maker": PEOPLE[(7 * a + n) % len(PEOPLE)]}
    for a, adjective in enumerate(ADJECTIVES)
    for n, noun in enumerate(NOUNS)
]
TEMPLATES = {
    "north": "<h1>{title}</h1><dl><dt>Maker</dt><dd>{maker}</dd></dl><p>North catalogue</p>",
    "south": "<div><h2>{title}</h2><table><tr><th>Maker</th><td>{maker}</td></tr></table></div>",
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def page(site, record):
    body = TEMPLATES[site].format(**{name: html.escape(value) for name, value in record.items()})
    return f"<html><head><title>Catalogue</title></head><body>{body}</body></html>"


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Two sites in the corpus's layout. The truth of south's last page names the wrong maker."""
    root = tmp_path_factory.mktemp("corpus")
    for site in TEMPLATES:
        lines = []
        for number, record in enumerate(RECORDS):
            write(root / f"boats/{site}/pages/{number:04}.html", page(site, record))
            if site == "south" and record is RECORDS[-1]:
                record = record | {"maker": "=Someone [bold]Else"}
            values = {name: [value] for name, value in record.items()}
            lines.append(json.dumps({"page": f"{number:04}.html", "values": values}))
        write(root / f"boats/{site}/truth.jsonl", "\n".join(lines))
    rows = (f"{record['title']},{record['maker']}\n" for record in RECORDS[::2])
    write(root / "boats/seeds.csv", "title,maker\n" + "".join(rows))
    return root


@pytest.fixture(scope="session")
def swde(tmp_path_factory):
    """The same sites in SWDE's layout. Page 0000 has no maker in the truth, and 0001 has two."""
    root = tmp_path_factory.mktemp("swde")
    for site in TEMPLATES:
        for number, record in enumerate(RECORDS):
            write(root / f"boat/boat-{site}(2000)/{number:04}.htm", page(site, record))
        for name in RECORDS[0]:
            rows = [f"1\t{html.escape(record[name])}" for record in RECORDS] + ["1\tPage not here"]
            if name == "maker":
                rows[:2] = ["0\t<NULL>", f"2\t{RECORDS[1][name]}\tZo&euml;&nbsp;Hart"]
            lines = [f"\ufeffboat\t{site}\t{name}", "2000\t2000\t2000\t1900"]
            lines += [f"{number:04}\t{row}" for number, row in enumerate(rows)]
            write(root / f"groundtruth/boat/boat-{site}-{name}.txt", "\r\n".join(lines) + "\r\n")
    return root
