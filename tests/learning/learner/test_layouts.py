"""Each layout is learned from one page, and must also read a page of other records."""

import pytest

from redundancy_spiders.learning.learner import lists_records
from redundancy_spiders.learning.methods.deepel import detect_domain
from redundancy_spiders.wrappers.engine import extract
from tests.learning.deepel.shops import (
    BOOKS,
    CARS,
    OTHER_BOOKS,
    OTHER_CARS,
    built_in,
    grouped,
    learn,
    results,
    table,
    truth,
)

LAYOUTS = []


def layout(domain, names, around="<h1>Results</h1><div>{}</div>"):
    def register(function):
        LAYOUTS.append(pytest.param(function, domain, names.split(), around, id=function.__name__))
        return function

    return register


@layout("cars", "make model year price mileage")
def one_heading_with_instalment_and_distance(c):
    return f"""<div class="card"><a href="/item/{c.n}">
    <h2>Used {c.year} {c.make} {c.model} {c.trim}</h2></a>
    <div>Est. ${c.price // 60}/mo</div><div>${c.price:,}</div>
    <p>{c.make} of Springfield · {c.n * 7} mi away</p><p>{c.mileage:,} miles</p></div>"""


@layout("cars", "make model year price mileage")
def polish_with_old_price(c):
    old = f"<del>{grouped(c.price + 900, ' ')} PLN</del>" if c.n % 3 == 0 else ""
    return f"""<article><h2><a href="/item/{c.n}">{c.make} {c.model} {c.trim}</a></h2>
    <ul><li>{c.year}</li><li>{grouped(c.mileage, "&nbsp;")} km</li>
    <li>1 968 cm3</li><li>Diesel</li></ul>
    <div>{old}<b>{grouped(c.price, " ")}</b> <span>PLN</span></div></article>"""


@layout("cars", "make model year price mileage doors")
def german_in_one_line(c):
    return f"""<div><a href="/item/{c.n}">{c.make} {c.model} {c.trim}</a>
    <div>{grouped(c.price, ".")} €</div><div>{grouped(round(c.price / 1.19), ".")} € (Netto)</div>
    <div>EZ 0{c.n % 9 + 1}/{c.year}, {grouped(c.mileage, ".")} km, 110 kW (150 PS), {c.doors} Türen,
    HU 05/2027</div><div>5,1 l/100km, 118 g CO2/km</div></div>"""


@layout("cars", "make model year price mileage color")
def portuguese_with_glued_tags(c):
    return f"""<div class="x1"><a href="/item/{c.n}"><span>{c.make}</span><span>{c.model}</span></a>
    <p><span>{c.year}</span><span>{grouped(c.mileage, ".")} km</span><span>{c.color}</span></p>
    <p>48x de R$ {grouped(c.price // 30, ".")},00</p><p>R$ {grouped(c.price, ".")},00</p></div>"""


@layout(
    "cars",
    "make model year price mileage color doors",
    "<table><tr><td>Stock</td><td>Make</td><td>Model</td><td>Year</td><td>Odometer</td>"
    "<td>Colour</td><td>Doors</td><td>Price</td></tr>{}</table>",
)
def bare_table_with_headings(c):
    cells = [40100 + c.n, c.make, c.model, c.year, c.mileage, c.color, c.doors, c.price]
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


@layout("cars", "make model year price mileage", "<table>{}</table>")
def rows_that_vary_in_number(c):
    note = '<tr><td colspan="2"><i>One careful owner</i></td></tr>' if c.n % 2 else ""
    return f"""<tr><td colspan="2">
    <a href="/item/{c.n}">{c.year} {c.make} {c.model}</a></td></tr>{note}
    <tr><td>Mileage: {c.mileage}</td><td>£{c.price:,}</td></tr><tr><td colspan="2"><hr></td></tr>"""


@layout("cars", "make model year price mileage")
def russian_with_year_after_the_model(c):
    return f"""<div class="i"><a href="/item/{c.n}">{c.make} {c.model}, {c.year}</a>
    <div>от {grouped(c.price // 50, " ")} ₽/мес.</div><div>{grouped(c.price, " ")} ₽</div>
    <div>{grouped(c.mileage, " ")} км, 1.6 AT (123 л.с.), седан</div></div>"""


@layout("cars", "make model year price mileage color")
def labels_in_a_definition_list(c):
    rows = [("Årsmodell", c.year), ("Drivmedel", "Bensin"), ("Färg", c.color)]
    rows.insert(c.n % 3, ("Mätarställning", f"{grouped(c.mileage, ' ')} km"))
    pairs = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in rows)
    return f"""<section><h3><a href="/item/{c.n}">{c.make} {c.model} {c.trim}</a></h3>
    <dl>{pairs}</dl><p>{grouped(c.price, " ")} kr</p></section>"""


@layout("books", "title author publisher year price isbn")
def labels_in_one_text(b):
    return f"""<p><a href="/item/{b.n}">{b.title}</a><br>By: {b.by}<br>
    Publisher: {b.publisher} ISBN: {b.isbn} Pub Date: {b.year}<br>
    List Price: ${b.price + 5:.2f} Our Price: ${b.price:.2f} You Save: $5.00</p>"""


@layout("books", "title author publisher year price")
def french_with_raised_cents(b):
    authors = ", ".join(f'<a href="/p/{name}">{name}</a>' for name in b.author)
    euros, cents = f"{b.price:.2f}".split(".")
    return f"""<div class="a"><p class="b"><a href="/item/{b.n}">{b.title}</a></p>
    <p>De {authors}</p>
    <p>Broché - {b.publisher} - mars {b.year}</p>
    <p class="c">{euros}<sup>{cents}</sup> €</p><p>Livraison 2,99 €</p></div>"""


@layout("books", "title author price", "<table>{}</table>")
def nothing_known_and_no_labels(b):
    return f"""<tr><td><a href="/item/{b.n}">{b.title}</a></td><td>{b.by}</td>
    <td>{"Paperback" if b.n % 2 else "Hardcover"}</td><td>${b.price:.2f}</td></tr>"""


@layout("books", "title author publisher year price")
def no_element_around_a_record(b):
    return f"""<b><a href="/item/{b.n}">{b.title}</a></b> by {" and ".join(b.author)}<br>
    {b.publisher}, {b.year}<br>£{b.price:.2f}<hr>"""


@layout("books", "title author year price", "<dl>{}</dl>")
def terms_and_definitions(b):
    return f"""<dt><a href="/item/{b.n}">{b.title}</a></dt>
    <dd>Autor: {"; ".join(b.author)}</dd><dd>Año: {b.year}</dd>
    <dd>Antes: {b.price * 1.1:.2f} € Ahora: {f"{b.price:.2f}".replace(".", ",")} €</dd>"""


@layout("books", "title author price")
def sale_prices_in_some_records(b):
    price = f'<span class="amount">${b.price:.2f}</span>'
    if b.n % 3 == 2:
        price = f'<del><span class="amount">${b.price + 4:.2f}</span></del> <ins>{price}</ins>'
    badge = "<span>Sale!</span>" if b.n % 3 == 2 else ""
    return f"""<div class="product"><a href="/item/{b.n}">{badge}<h2>{b.title}</h2></a>
    <div class="book-author">{b.by}</div><span class="price">{price}</span>
    <a href="?add={b.n}">Add to basket</a></div>"""


@layout("books", "title author publisher year price")
def author_and_title_in_one_line(b):
    return f"""<div><h4><a href="/item/{b.n}">{"; ".join(b.author)} – {b.title}</a></h4>
    <div>{b.publisher} | {b.year} | 320 Seiten</div>
    <div>EUR {f"{b.price:.2f}".replace(".", ",")}</div></div>"""


# With a built-in domain and no example. Strict, so that one which is put right leaves the list.
MISREAD = {
    german_in_one_line: "a year after its month is too doubtful to be kept",
    nothing_known_and_no_labels: "the binding is taken for the publisher",
    author_and_title_in_one_line: "the author is not cut from the title",
}


@pytest.mark.parametrize(("write", "domain", "names", "around"), LAYOUTS)
def test_a_layout_is_learned_from_one_page(write, domain, names, around, request):
    if write in MISREAD:
        request.applymarker(pytest.mark.xfail(reason=MISREAD[write], strict=True))
    stock, other = (CARS, OTHER_CARS) if domain == "cars" else (BOOKS, OTHER_BOOKS)
    page = results(write, stock, around)

    wrapper = learn(page, domain, "auto")

    assert table(wrapper, page) == truth(stock, names)
    assert table(wrapper, results(write, other, around)) == truth(other, names)
    if "href" in write(stock[0]):
        links = [item["link"] for item in extract(wrapper, page)]
        assert links == [f"https://shop.example/item/{record.n}" for record in stock]


@pytest.mark.slow
@pytest.mark.parametrize(("write", "domain", "names", "around"), LAYOUTS)
def test_a_layout_is_told_to_be_a_result_page_of_its_domain(write, domain, names, around):
    page = results(write, CARS if domain == "cars" else BOOKS, around)

    assert lists_records([page], built_in(domain))
    detected = detect_domain([page], map(built_in, ["movies", "forge", "cars", "books"]))
    assert detected is built_in(domain)
