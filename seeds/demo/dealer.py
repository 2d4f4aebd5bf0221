"""A car dealer whose stock is in a database, and can be reached only through a search form."""

import json
import random
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from io import BytesIO
from urllib.parse import urlencode

from PIL import Image

from seeds.demo.server import File, Html, Visit
from seeds.demo.templating import render

PAGE_SIZE = 6
STOCK_SIZE = 60
MODELS = {
    "Ford": ["Fusion", "Focus", "Mustang", "Explorer"],
    "Honda": ["Civic", "Accord", "CR-V"],
    "Land Rover": ["Discovery", "Defender"],
    "Toyota": ["Corolla", "Camry", "RAV4", "Prius"],
    "Volkswagen": ["Golf", "Jetta", "Tiguan"],
}
TRIMS = ["SE", "Limited", "Premium", "Base", "Touring"]
COLORS = ["Black", "White", "Silver", "Blue", "Red", "Gray"]
COLUMNS = "id, make, model, trim, year, price, mileage, color, doors"
MATCHES = """
    SELECT * FROM cars
    WHERE :make IN ('', make)
      AND instr(lower(make || ' ' || model), lower(:q))
      AND (:max_price = '' OR price <= CAST(:max_price AS INTEGER))
    ORDER BY id
"""


def _made_up_cars() -> Iterator[tuple[object, ...]]:
    chance = random.Random(1)
    models = [(make, model) for make, names in MODELS.items() for model in names]
    for number in range(STOCK_SIZE):
        make, model = models[number * 7 % len(models)]
        age = chance.randrange(1, 11)
        price = 36_000 - 2_400 * age + 10 * chance.randrange(500)
        mileage = 9_000 * age + chance.randrange(9_000)
        trim, color = chance.choice(TRIMS), chance.choice(COLORS)
        doors = 2 if model == "Mustang" else chance.choice([4, 5])
        yield 5001 + number, make, model, trim, 2024 - age, price, mileage, color, doors


def find_cars(make: str = "", q: str = "", max_price: str = "") -> list[sqlite3.Row]:
    """The cars that match a search. The stock is the same every time."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        database.execute(f"CREATE TABLE cars ({COLUMNS})")
        database.executemany("INSERT INTO cars VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", _made_up_cars())
        return database.execute(MATCHES, {"make": make, "q": q, "max_price": max_price}).fetchall()


def dealer(visit: Visit) -> Html | File | None:
    """`/` searches by GET and pages with links; `/classic` does both by POST."""
    match visit.method, visit.path:
        case "GET", "/":
            return _page("home", makes=MODELS)
        case "GET", "/classic":
            return _page("classic")
        case ("GET", "/search") | ("POST", "/classic/results"):
            return _results(visit.fields, posted=visit.method == "POST")
        case "GET", "/car":
            cars = [car for car in find_cars() if str(car["id"]) == visit.fields.get("id")]
            return _page("car", car=cars[0]) if cars else None
        case "GET", "/api/cars":
            return _cars_as_json(visit.fields.get("offset", "0"))
        case "GET", "/paint.png" if visit.fields.get("color") in COLORS:
            return _paint(visit.fields["color"])
        case _, "/login" | "/about":
            return _page(visit.path.lstrip("/"))
        case "POST", "/contact" | "/order":
            return _page("about")
    return None


def _cars_as_json(offset: str) -> File:
    start = int(offset) if offset.isdecimal() else 0
    cars = [
        {**dict(car), "paint": f"/paint.png?color={car['color']}"}
        for car in find_cars()[start : start + 2 * PAGE_SIZE]
    ]
    answer = {"offset": start, "total": STOCK_SIZE, "cars": cars}
    return File(json.dumps(answer).encode(), "application/json")


def _paint(color: str) -> File:
    picture = BytesIO()
    Image.new("RGB", (60, 40), color).save(picture, "PNG")
    return File(picture.getvalue(), "image/png")


def _results(fields: Mapping[str, str], posted: bool) -> Html:
    search = {name: fields[name] for name in ("make", "q", "max_price") if name in fields}
    page = max(1, int(fields["page"])) if fields.get("page", "").isdecimal() else 1
    cars = find_cars(**search)
    shown = cars[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    return _page(
        "results",
        # As on real sites, one promoted car heads every page of every search.
        cars=[*find_cars()[:1], *shown] if shown else [],
        total=len(cars),
        page=page,
        has_next=page * PAGE_SIZE < len(cars),
        search=search,
        next_link="/search?" + urlencode({**search, "page": page + 1}),
        posted=posted,
    )


def _page(template: str, **context: object) -> Html:
    return Html(render("motorlot", template, **context))
