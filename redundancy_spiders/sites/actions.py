"""Links that do something when they are followed: buy, vote, delete or log out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote_plus

from redundancy_spiders.pages.sessions import LINKS_REMEMBERED
from redundancy_spiders.pages.text import Element
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.pagination.numbers import is_page_number
from redundancy_spiders.values.words import Words, folded_words

Span = tuple[int, int]

_ACTS = frozenset(
    "cart wishlist checkout vote upvote downvote voteup votedown unvote delete destroy remove "
    "unsubscribe addtocart addcart addtobasket addtobag addtowishlist addtocompare buynow "
    "warenkorb merkzettel loeschen loschen panier supprimer voter carrito eliminar borrar votar "
    "carrinho excluir carrello winkelwagen verwijderen koszyk".split()
)
"""Each of these acts wherever it stands in a path."""
_MAY_ACT = frozenset(
    "add buy like unlike dislike follow unfollow favorite favourite fav bookmark subscribe cancel "
    "hide clear toggle approve reject basket del unstar unwatch".split()
)
"""These also name sections, as in /buy/houses, so they act only at the end of a path."""
_ACT_ON_A_THING = frozenset("rate flag report star watch pin trash mark".split())
"""These are also nouns, as in /report/2020, so they act only as a command or after a number."""
_OBJECTS = frozenset(
    "to from up down now all my do ajax item items product post comment entry account user list "
    "wish bag shopping compare favorites favourites watchlist php asp aspx jsp cgi htm html".split()
)
_COMMAND_KEYS = frozenset(
    "action act a do cmd command op task func function method mode route controller".split()
)
_TOKEN_KEY = re.compile(r"nonce$|csrf|xsrf|^form_?key$|^sesskey$|^authenticity_token$", re.I)
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cgi|do|action)$")
_SAYS_IT_ACTS = Words(
    "add_to_cart add_to_basket add_to_bag add_to_wish_list add_to_favorites add_to_favourites "
    "add_to_compare add_to_watch_list vote upvote downvote vote_up vote_down delete remove "
    "unsubscribe in_den_warenkorb löschen ajouter_au_panier supprimer añadir_al_carrito eliminar "
    "adicionar_ao_carrinho aggiungi_al_carrello in_winkelwagen dodaj_do_koszyka в_корзину удалить "
    "加入购物车 删除 カートに入れる 削除 장바구니_담기 삭제"
)
_SAYS_BUY = Words("buy buy_now order_now kaufen acheter comprar купить")
_says_it_acts = lru_cache(LINKS_REMEMBERED)(_SAYS_IT_ACTS.spell)
_LONGEST_LABEL = 40
_METHODS = ("data-method", "data-turbo-method")
_CONFIRMATIONS = ("data-confirm", "data-turbo-confirm")


@lru_cache(LINKS_REMEMBERED)
def acting_parts(url: str) -> tuple[Span, ...]:
    """Where in a URL a folder, a script's name or a field says that it acts."""
    return tuple(_acting_parts(url))


def _acting_parts(url: str) -> Iterator[Span]:
    address, _, query = url.partition("?")
    segments = list(re.finditer("[^/]+", address))[2:]
    for position, segment in enumerate(segments):
        before = [each[0] for each in segments[:position]]
        after = [each[0] for each in segments[position + 1 :]]
        if _segment_acts(unquote_plus(segment[0]), before, after, bool(query)):
            yield segment.span()
    for field in re.compile("[^&]+").finditer(url, len(address) + 1):
        key, _, value = map(unquote_plus, field[0].partition("="))
        if urls.logs_out(f"?{field[0]}") or _field_acts(key, value):
            yield field.span()


def link_acts(link: Element, text: str, url: str, page_url: str) -> bool:
    """Whether a link's markup or words say that it acts, whatever its URL."""
    if any(link.get(name, "get").lower() != "get" for name in _METHODS):
        return True
    if any(map(link.get, _CONFIRMATIONS)) or "confirm(" in link.get("onclick", ""):
        return True
    label = text if len(text) <= _LONGEST_LABEL else ""
    if _says_it_acts(label):
        return True
    if "?" not in url:
        return False
    if "nofollow" not in link.get("rel", "").lower() and not _SAYS_BUY.spell(label):
        return False
    # Sites also put nofollow on the pages of a list, and turning a page changes nothing.
    new_fields = urls.fields_of(url) - urls.fields_of(page_url)
    return not new_fields or not all(map(is_page_number, new_fields))


def _segment_acts(segment: str, before: list[str], after: list[str], has_query: bool) -> bool:
    if urls.logs_out(f"/{segment}"):
        return True
    words = _words(segment)
    # A name such as `the-last-vote` holds other words. So may a script's, as `delete_film.php`.
    is_command = bool(_SCRIPT.search(segment)) or (has_query and not after)
    if is_command and words[:1] and words[0] in _ACTS and not segment.endswith("html"):
        return True
    if not set(words) <= _ACTS | _MAY_ACT | _ACT_ON_A_THING | _OBJECTS:
        return False
    if not _ACTS.isdisjoint(words) or words[:2] in (["add", "to"], ["wish", "list"]):
        return True
    if not all(map(str.isdigit, after)):
        return False
    if not _MAY_ACT.isdisjoint(words):
        return bool(before or after or has_query)
    is_after_a_number = len(before) > 1 and before[-1].isdigit()
    return is_after_a_number and not _ACT_ON_A_THING.isdisjoint(words)


def _field_acts(key: str, value: str) -> bool:
    if key.lower() in _COMMAND_KEYS:
        words = _words(value)
        is_verb = len(words) == 1 and key.lower() == "action" and words[0] in _ACT_ON_A_THING
        return is_verb or not (_ACTS | _MAY_ACT).isdisjoint(words)
    words = _words(key)
    is_known = set(words) <= _ACTS | _MAY_ACT | _OBJECTS
    is_verb = is_known and not (_ACTS | _MAY_ACT).isdisjoint(words)
    return is_verb or bool(_TOKEN_KEY.search(key))


def _words(name: str) -> list[str]:
    return [word for word in folded_words(name).split() if not word.isdigit()]
