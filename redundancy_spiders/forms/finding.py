"""Telling a search form from the forms that must never be submitted.

A form has to show that it searches, and one sign of any other purpose rules it out.
"""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from redundancy_spiders.forms.controls import Control
from redundancy_spiders.forms.model import Form
from redundancy_spiders.forms.words import (
    KEYWORDS,
    OTHER_PURPOSE,
    PERSONAL,
    RESET,
    SEARCH,
    TRADE,
)

_PERSONAL_KINDS = frozenset({"password", "email", "tel", "file", "textarea"})
_COMMAND_FIELDS = frozenset(
    {"action", "act", "cmd", "do", "op", "task", "mode", "form_id", "route"}
)


def is_search(form: Form) -> bool:
    button = search_button(form)
    fields = [each for each in form.controls if each.is_text_box or each.kind == "select"]
    if not any(field.name for field in fields) or not is_harmless(form, button):
        return False
    if SEARCH.occur_in(*_purposes(form, button), *_button_words(form, button)):
        return True
    # A posted form may change something, so the name of a box is not enough.
    return any(
        field.kind == "search" or (not form.is_posted(button) and is_keyword_box(field))
        for field in fields
    )


def is_harmless(form: Form, button: Control | None) -> bool:
    """Whether nothing suggests that pressing the button logs in, orders or sends a message."""
    if any(map(_is_personal, form.controls)):
        return False
    words = _button_words(form, button)
    return not (OTHER_PURPOSE.occur_in(*_purposes(form, button), *words) or TRADE.occur_in(*words))


def search_button(form: Form) -> Control | None:
    """The button that says that it searches, or else the first that does not clear the form."""
    buttons = [button for button in form.buttons if not RESET.occur_in(*button.captions)]
    searching = [
        button
        for button in buttons
        if SEARCH.occur_in(*button.captions) and not OTHER_PURPOSE.occur_in(*button.captions)
    ]
    return next(iter(searching + buttons), None)


def is_keyword_box(control: Control) -> bool:
    """Whether a control takes any words, rather than the value of one attribute."""
    return control.is_text_box and (
        control.kind == "search"
        or KEYWORDS.spell(control.name)
        or any(SEARCH.occur_in(caption) or KEYWORDS.spell(caption) for caption in control.captions)
    )


def _is_personal(control: Control) -> bool:
    if control.kind in _PERSONAL_KINDS:
        return True
    if not control.is_text_box and control.kind != "number":
        return False
    return PERSONAL.occur_in(*control.captions, control.element.get("autocomplete", ""))


def _button_words(form: Form, button: Control | None) -> list[str]:
    """Where no button submits the form, a script does it for one of the others."""
    buttons = [button] if button else [each for each in form.controls if each.is_button]
    return [caption for each in buttons for caption in each.captions]


def _purposes(form: Form, button: Control | None) -> Iterator[str]:
    """What the markup says that a form is for."""
    for key in ("id", "name", "role", "aria-label"):
        yield form.element.get(key, "")
    # In a class, `order-2` is only layout.
    yield from (name for name in form.element.get("class", "").split() if not name[-1].isdigit())
    action = urlsplit(form.action(button))
    yield action.path
    hidden = [(c.name, c.element.get("value", "")) for c in form.controls if c.kind == "hidden"]
    for name, value in [*parse_qsl(action.query), *hidden]:
        if name.lower() in _COMMAND_FIELDS:
            yield value
