"""No link that acts is followed, in a crawl or in a training's sample."""

import pytest

from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.actions import link_acts
from redundancy_spiders.sites.scope import CrawlScope
from tests.crawling.films import crawl, numbers_in, page, skipped
from tests.support.server import redirect

SITE = "https://example.com"
ACTING = """
    /film/1?add-to-cart=1 /cart/add/7 /en/basket/add?id=7 /wishlist/index/add/product/7/
    /index.php?route=checkout/cart/add&product_id=7 /film/7/vote /vote?id=7&how=up /like/7
    /comments/7/delete /delete_film.php?id=7 /film.php?id=7&action=delete /addToCart/7
    /shop?add_to_wishlist=7 /post/7/flag /a?_wpnonce=ab12 /users/sign_out /x.php?do=logout
    /warenkorb/7 /add-to-compare/7 /film/7?remove_item=3
""".split()
HARMLESS = """
    /film/the-last-vote /film/cartoon /buy/houses/7 /report/2020 /star/12 /?s=delete
    /films?sort=votes /films?order=vote /wiki?action=view&title=Cart /film/like-a-boss.html
    /category/baskets /index.php?route=product/product&product_id=7 /films?min_votes=5
""".split()


def test_urls_that_act_and_urls_that_only_seem_to():
    scope = CrawlScope([SITE], (), ())
    assert [path for path in ACTING + HARMLESS if scope.acts(SITE + path)] == ACTING


@pytest.mark.parametrize(
    ("link", "acts"),
    [
        ('<a rel="NoFollow noopener" href="?x=1">More</a>', True),
        ('<a href="/go/7">Add to cart</a>', True),
        ('<a href="/go?7">Buy now!</a>', True),
        ('<a href="/films/7" data-method="delete">x</a>', True),
        ('<a href="/go/7" onclick="return confirm(\'Sure?\')">x</a>', True),
        ('<a rel="nofollow" href="/about">About</a>', False),
        ('<a rel="nofollow" href="?page=2">2</a>', False),
        ('<a href="/film/7">Vote for Pedro</a>', False),
    ],
)
def test_links_that_say_they_act(link, acts):
    shown = Page.parse(f"{SITE}/films", link)
    element = shown.root.find(".//a")
    assert link_acts(element, element.text, shown.absolute(element.get("href")), shown.url) is acts


def test_allow_overrides_only_what_it_names():
    url = f"{SITE}/film/1?add-to-cart=1"
    assert CrawlScope([SITE], ["/film/"], ()).acts(url)
    assert not CrawlScope([SITE], ["/film/|add-to-cart"], ()).acts(url)
    assert not CrawlScope([SITE], ["."], ()).acts(url)


def test_the_start_url_and_the_learned_pages_are_no_actions():
    assert not CrawlScope([f"{SITE}/vote/"], (), ()).acts(f"{SITE}/vote/12")
    learned = CrawlScope([SITE], (), (), ["/film/*", "/film/*/*", "/*"])
    assert not learned.acts(f"{SITE}/film/vote", link_acts=True)
    assert all(learned.acts(SITE + path) for path in ("/film/1/vote", "/cart", "/film/logout"))


def test_neither_training_nor_crawling_touches_a_shop(tmp_path, serve, scrapy):
    def product(n):
        buttons = f'<a href="/act/{n}">Add to cart</a><a rel=nofollow href="/act?n={n}">Save</a>'
        details = f"<div id=film><h1>Film {n}</h1><p class=year>{1900 + n}</p></div>"
        return page(details + buttons, [f"/act/cart/{n}", "/offer"])

    products = {f"/film/{n}": product(n) for n in range(6)}
    listed = "<urlset><url><loc>/act/wishlist/1</loc></url></urlset>"
    others = {"/offer": redirect("/act/cart/9"), "/sitemap.xml": listed}
    server = serve({"/": page(links=products), **products, **others})
    (tmp_path / "seeds.csv").write_text("title,year\nFilm 1,1901\nFilm 2,1902\nFilm 4,1904")

    scrapy("train", "things", f"shop={server.url}/", "--seeds", "seeds.csv")
    assert set(products) <= set(server.paths)
    result = crawl(tmp_path, server.url + "/")

    assert [path for path in server.paths if path.startswith("/act")] == []
    assert numbers_in(tmp_path / "items.jsonl") == list(range(6))
    assert skipped(result)["a link that acts"] == 3 * 6 + 1
