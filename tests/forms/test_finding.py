import pytest

from redundancy_spiders.forms.finding import is_search, search_button
from redundancy_spiders.forms.model import forms_of
from redundancy_spiders.pages.page import Page

MAKES = "<select name=make><option>Ford<option>Fiat</select>"


def form(html):
    return forms_of(Page.parse("http://site.test/", html), html)[0]


@pytest.mark.parametrize(
    "html",
    [
        "<form><input name=q></form>",
        "<form method=post><input name=x type=search></form>",
        "<form role=search method=post><input name=x><button><svg/></button></form>",
        f"<form action=/buy/used>{MAKES}<button>Show 1,204 results</button></form>",
        f"<form class='order-2 border'>{MAKES}<select name=order></select><button>Find</button>",
        f"<form method=post action=/x.php>{MAKES}<input type=image name=btnBuscar></form>",
        f"<form method=post action='/index.php?do=search'>{MAKES}<button>OK</button></form>",
        f"<form id=Fahrzeugsuche method=post>{MAKES}<input type=submit value=Los></form>",
        f"<form method=post>{MAKES}<button>Найти</button></form>",
        f"<form method=post>{MAKES}<button>この条件で検索する</button></form>",
        f"<form>{MAKES}<label>First registration <input name=from></label><button>Search</button>",
        f"<form>{MAKES}Engine (cc) <input name=size><input type=button value=Search></form>",
        "<form id=f></form><input form=f name=q>",
    ],
)
def test_a_search_form_is_recognised(html):
    assert is_search(form(html))


@pytest.mark.parametrize(
    "html",
    [
        "<form action=/search><input name=q><input type=PASSWORD name=p></form>",
        "<form action=/search><input name=username><button>Continue</button></form>",
        "<form action=/search><input name=q><textarea name=t></textarea></form>",
        "<form action=/search><input name=q><input type=file name=f></form>",
        "<form action=/search><input name=q><input name=a autocomplete=cc-number></form>",
        f"<form>{MAKES}Your e-mail: <input name=x><button>Find my car</button></form>",
        f"<form>{MAKES}<input name=x placeholder=Telefone><button>Buscar</button></form>",
        f"<form id=search>{MAKES}<input type=number name=qty><button>Go</button></form>",
        f"<form action=/cart/add>{MAKES}<input name=q></form>",
        f"<form action='/search?action=order'>{MAKES}<input name=q></form>",
        "<form><input name=q><input type=hidden name=do value=delete></form>",
        "<form><input name=q><button formaction=/checkout>Go</button></form>",
        f"<form action=/search>{MAKES}<button>Buy</button></form>",
        f"<form action=/search>{MAKES}<button>Jetzt bestellen</button></form>",
        f"<form>{MAKES}<button>Save this search</button></form>",
        f"<form action=/search>{MAKES}<input type=button value=Order></form>",
        "<form class=newsletter-search><input name=s></form>",
        f"<form method=post>{MAKES}<button>Get a valuation</button></form>",
        "<form method=post><input name=text><button>Send</button></form>",
        "<form action=/search><input type=hidden name=q value=x><button>Search</button></form>",
    ],
)
def test_any_other_form_is_refused(html):
    assert not is_search(form(html))


def test_the_button_that_searches_is_pressed_and_no_other():
    others = "<button>Clear filters</button><button>Save search</button>"
    html = f"<form>{MAKES}{others}<button name=b>Search</button></form>"
    assert is_search(form(html))
    assert search_button(form(html)).name == "b"
