"""A shop as they come: categories, sorted and filtered views, related boxes, a cart and a blog."""

from typing import NamedTuple

from tests.support.server import redirect

CATEGORIES = ("Kitchen", "Garden", "Lighting", "Storage")
COLOURS = ("Red", "Green", "Black")
_MATERIALS = "Copper Walnut Linen Slate Bamboo Enamel Oak Wicker".split()
_THINGS = "Kettle Trowel Lantern Crate Ladle".split()
_MAKERS = ("Ashdown & Co", "Brenner", "Calloway Works", "Dunmore", "Eskil", "Farrow Forge")
_TOPICS = ("Oiling a board", "Frost and pots", "Our new workshop", "A guide to wicks", "Spring")
_PER_PAGE = 6


class Product(NamedTuple):
    number: int
    name: str
    price: float
    was: float | None
    categories: tuple[str, ...]

    @property
    def slug(self):
        return self.name.lower().replace(" ", "-")


def _product(n):
    price = round(7.45 + (n * 37) % 90 + n / 100, 2)
    categories = (CATEGORIES[n % 4], *([CATEGORIES[(n + 1) % 4]] if n % 3 == 0 else []))
    name = f"{_MATERIALS[n % 8]} {_THINGS[n // 8]}"
    return Product(n, name, price, price + 12 if n % 4 == 1 else None, categories)


PRODUCTS = [_product(n) for n in range(40)]


def shop(visit):
    """A product has a URL under each of its categories, and one of its own."""
    parts, fields = visit.path.strip("/").split("/"), visit.fields
    category = parts[0].title() if parts[0].title() in CATEGORIES else None
    product = next((each for each in PRODUCTS if f"{each.slug}.html" == parts[-1]), None)
    if "add-to-cart" in fields:
        return redirect("/cart.html")
    if product:
        return _details(product, category)
    if category:
        return _listing(category, fields)
    if parts[0] == "all.html":
        return _page("Everything", f"<h1>Everything</h1>{_cards(PRODUCTS)}")
    if parts[0] == "journal":
        return _post(int(parts[1].removesuffix(".html"))) if parts[1:] else _journal()
    if parts[0] in ("about.html", "delivery.html", "terms.html", "cart.html"):
        title = parts[0].removesuffix(".html").title()
        return _page(
            title, f'<div class="cms"><h1>{title}</h1><p>All on {title}, briefly.</p></div>'
        )
    return _home() if visit.path == "/" else None


def _page(title, body):
    menu = "".join(f'<li><a href="/{name.lower()}/">{name}</a></li>' for name in CATEGORIES)
    small = "".join(
        f'<li><a href="/{n}.html">{n.title()}</a></li>' for n in ("about", "delivery", "terms")
    )
    return f"""<!doctype html><html lang="en"><head><title>{title} | Hearth Supply</title></head>
    <body><header><a class="logo" href="/">Hearth Supply</a> <span>Free delivery over £50.00</span>
    <a class="basket" href="/cart.html">Basket £0.00</a></header>
    <nav><ul>{menu}<li><a href="/journal/">Journal</a></li></ul></nav>
    <main>{body}</main><footer><ul>{small}</ul><p>© Hearth Supply</p></footer></body></html>"""


def _price(product):
    now = f'<span class="amount">£{product.price:.2f}</span>'
    if product.was:
        return f'<del><span class="amount">£{product.was:.2f}</span></del> <ins>{now}</ins>'
    return now


def _cards(products, folder=""):
    cards = (
        f"""<li class="card"><a href="{folder}/{each.slug}.html"><img src="/img/{each.number}.jpg">
        <h3>{each.name}</h3></a><p class="price">{_price(each)}</p>
        <a class="button" href="?add-to-cart={each.number}">Add to cart</a></li>"""
        for each in products
    )
    return f'<ul class="cards">{"".join(cards)}</ul>'


def _home():
    return _page(
        "Home",
        f"""<section class="hero"><h1>Things that last</h1><p>Made by small workshops.</p></section>
        <section class="featured"><h2>Featured</h2>{_cards(PRODUCTS[::5])}</section>""",
    )


def _listing(category, fields):
    products = [each for each in PRODUCTS if category in each.categories]
    if colour := fields.get("colour"):
        products = [each for each in products if COLOURS[each.number % 3] == colour]
    if order := fields.get("sort"):
        products.sort(key=lambda each: getattr(each, order))
    number, last = int(fields.get("page", 1)), -(-len(products) // _PER_PAGE)

    def link(text, **changes):
        query = "&amp;".join(
            f"{k}={v}" for k, v in sorted((fields | {"page": 1} | changes).items()) if v != 1
        )
        return f'<a href="/{category.lower()}/{"?" * bool(query)}{query}">{text}</a> '

    filters = "".join(f"<li>{link(each, colour=each)}</li>" for each in COLOURS)
    pages = "".join(link(n, page=n) for n in range(1, last + 1) if n != number)
    shown = products[(number - 1) * _PER_PAGE : number * _PER_PAGE]
    return _page(
        category,
        f"""<aside><h2>Colour</h2><ul>{filters}</ul></aside><h1>{category}</h1>
        <p class="sorting">Sort by {link("name", sort="name")}{link("price", sort="price")}</p>
        {_cards(shown, f"/{category.lower()}")}
        <div class="pager">{pages}{link("Next", page=number + 1) * (number < last)}</div>""",
    )


def _details(product, category):
    n = product.number
    crumb = f' › <a href="/{category.lower()}/">{category}</a>' if category else ""
    weight = f"<tr><th>Weight</th><td>{200 + 35 * n} g</td></tr>" * (n % 7 != 3)
    related = [PRODUCTS[(n + step) % 40] for step in (4, 8, 12, 16)]
    return _page(
        product.name,
        f"""<p class="crumbs"><a href="/">Home</a>{crumb}</p>
        <div class="product"><img class="photo" src="/img/{n}.jpg"><h1>{product.name}</h1>
        <p class="price">{_price(product)}</p><p class="stock">{3 + n * 7 % 19} in stock</p>
        <a class="button" href="?add-to-cart={n}">Add to cart</a>
        <div class="description"><p>This {product.name.lower()} is finished by hand, and should
        serve for {5 + n} years.</p></div>
        <table><tr><th>SKU</th><td>HS-{4100 + 13 * n}</td></tr>
        <tr><th>Brand</th><td>{_MAKERS[n % 6]}</td></tr>
        <tr><th>Colour</th><td>{COLOURS[n % 3]}</td></tr>{weight}</table></div>
        <section class="related"><h2>You may also like</h2>{_cards(related)}</section>""",
    )


def _journal():
    entries = (
        f'<li><h2><a href="/journal/{n}.html">{topic}</a></h2><time>2024-03-1{n}</time></li>'
        for n, topic in enumerate(_TOPICS)
    )
    return _page("Journal", f'<h1>Journal</h1><ol class="posts">{"".join(entries)}</ol>')


def _post(n):
    return _page(
        _TOPICS[n],
        f"""<article class="post"><h1 class="headline">{_TOPICS[n]}</h1>
        <p class="byline">By <b>{_MAKERS[n]}</b> on <time>2024-03-1{n}</time></p>
        <div class="text"><p>A few words on {_TOPICS[n].lower()}, from the bench.</p></div>
        </article>""",
    )
