import pytest

from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.pagination.totals import stated_on


def stated(html):
    rows = "".join(f"<li>Boat {number}<i>{number + 60} results</i>" for number in range(10))
    page = Page.parse("http://site.test/", f"<h1>Boats</h1><div>{html}</div><ol>{rows}</ol>")
    return stated_on(page, page.root.findall(".//ol/li"))


@pytest.mark.parametrize(
    "html",
    [
        "<b>1,248</b> boats",
        "Boats (1248)",
        "1 to 10 of 1,248",
        "Showing 10 of 1248",
        "<p>1248 boats<p>Showing 10 results",
        "<p>Trusted by 90,000 boats<p>1248 results",
        "Se encontraron 1.248 resultados",
        "Exibindo 1–10 de 1.248",
        "1\u202f248 annonces trouvées",
        "Treffer: 1.248",
        "Trovati 1.248 annunci",
        "1.248 boten gevonden",
        "Znaleziono 1248 ofert",
        "Найдено 1 248 лодок",
        "1.248 ilan bulundu",
        "共1248条",
        "1,248件中 1～10件を表示",
        "총 1,248건",
        "1248 نتيجة",
    ],
)
def test_a_total_is_read(html):
    assert stated(html).total == 1248


@pytest.mark.parametrize(
    "html", ["Page 1 of 5", "Sayfa 1 / 5", "第1页/共5页", "1 / 5 ページ", "صفحة 1 من 5"]
)
def test_a_page_count_is_read(html):
    assert stated(html).pages == 5


@pytest.mark.parametrize(
    "html",
    [
        "",
        "2024 boats",
        "Top 100 boats",
        "50 results per page",
        "12 items in your cart",
        "Open 1-10 May 2024",
        "Rated 10 of 12",
        "Total: $1,248",
        "<a href=/all>1248 boats</a>",
        "<p hidden>1248 results",
        "<ul><li>40 red boats<li>30 blue boats<li>20 green boats</ul>",
    ],
)
def test_other_numbers_are_no_total(html):
    assert stated(html).total is None
