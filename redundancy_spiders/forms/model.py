"""An HTML form, and the request that a browser would make from it.

form2request does the latter too, but only in UTF-8 and not as multipart. Old sites need both.
"""

from __future__ import annotations

import codecs
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, squeeze, text_of

_TYPED = frozenset({"text", "search"})
_SUBMITS = frozenset({"submit", "image"})
_BUTTONS = _SUBMITS | {"button", "reset"}
_MULTIPART = "multipart/form-data"
_BOUNDARY = "redundancy-spiders-5d1c8f0e7b3a"


class Submission(NamedTuple):
    """A request for one page of results."""

    url: str
    body: bytes | None = None
    """None for GET."""
    content_type: str | None = None
    fields: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Control:
    """An input, select, textarea or button."""

    element: Element

    @property
    def name(self) -> str:
        return self.element.get("name", "")

    @property
    def kind(self) -> str:
        if self.element.tag in ("select", "textarea"):
            return str(self.element.tag)
        default = "submit" if self.element.tag == "button" else "text"
        return self.element.get("type", "").lower() or default

    @property
    def is_text_box(self) -> bool:
        return self.kind in _TYPED and self.element.get("readonly") is None

    @property
    def is_button(self) -> bool:
        return self.kind in _BUTTONS

    @cached_property
    def options(self) -> dict[str, str]:
        """A select's values, each with its text."""
        return {
            _option_value(option): text_of(option)
            for option in self.element.iter("option")
            if option.get("disabled") is None
        }

    @cached_property
    def captions(self) -> list[str]:
        """What the control is called: on the page, then in the markup."""
        element = self.element
        if self.is_button:
            shown = [text_of(element) if element.tag == "button" else element.get("value", "")]
            shown += [image.get("alt", "") for image in element.iter("img", "input")]
        else:
            shown = [self._label(), element.get("placeholder", "")]
        marked = [element.get(key, "") for key in ("aria-label", "title", "name", "id")]
        return list(filter(None, shown + marked))

    def defaults(self) -> list[str]:
        """The values that are sent if the control is left alone."""
        element = self.element
        if self.kind == "select":
            chosen = [_option_value(option) for option in element.iterfind(".//option[@selected]")]
            is_multiple = element.get("multiple") is not None
            return chosen if is_multiple else chosen[-1:] or list(self.options)[:1]
        if self.kind in ("checkbox", "radio"):
            return [] if element.get("checked") is None else [element.get("value", "on")]
        return [] if self.is_button else [element.get("value", "")]

    def _label(self) -> str:
        element = self.element
        named = element.xpath("//label[@for = $id]", id=element.get("id", "\n"))
        for label in [*named, *element.iterancestors("label")]:
            return text_of(label)
        # Without a label, the text just before it, unless another control stands between.
        before = "preceding::node()[self::input or self::select or self::text()[normalize-space()]]"
        for node in element.xpath(
            f"{before}[1][self::text()][ancestor::form][not(parent::option)]"
        ):
            return squeeze(node)
        return ""


@dataclass(frozen=True, eq=False)
class Form:
    page: Page
    element: Element
    page_encoding: str = "utf-8"

    @cached_property
    def controls(self) -> list[Control]:
        """Those inside the form, and those elsewhere that name it. None is disabled."""
        own_id = self.element.get("id")
        return [
            Control(element)
            for element in self.page.root.iter("input", "select", "textarea", "button")
            if element.get("disabled") is None
            and (
                element.get("form") == own_id
                if element.get("form")
                else next(element.iterancestors("form"), None) is self.element
            )
        ]

    @property
    def buttons(self) -> list[Control]:
        """Those that submit the form."""
        return [control for control in self.controls if control.kind in _SUBMITS]

    def action(self, button: Control | None) -> str:
        """Where the form is sent. It is empty if the address is malformed."""
        target = self._setting("action", button).strip()
        return ((self.page.absolute(target) or "") if target else self.page.url).partition("#")[0]

    def is_posted(self, button: Control | None) -> bool:
        return self._setting("method", button).strip().lower() == "post"

    def submit(self, values: Mapping[str, str], button: Control | None) -> Submission:
        """The request for pressing a button, with some fields changed."""
        fields: list[tuple[str, str]] = []
        unsent = dict(values)
        for control in self.controls:
            if control.name in unsent:
                fields.append((control.name, unsent.pop(control.name)))
            elif control.name and control.name not in values:
                fields += [(control.name, value) for value in control.defaults()]
        fields += [*unsent.items(), *_pressed(button)]
        url, encoding = self.action(button), self._encoding()
        query = urlencode(fields, encoding=encoding, errors="xmlcharrefreplace")
        if not self.is_posted(button):
            return Submission(f"{url.partition('?')[0]}?{query}", fields=tuple(fields))
        if self._setting("enctype", button).lower() == _MULTIPART:
            body = _multipart(fields).encode(encoding, "xmlcharrefreplace")
            return Submission(url, body, f"{_MULTIPART}; boundary={_BOUNDARY}", tuple(fields))
        return Submission(url, query.encode(), "application/x-www-form-urlencoded", tuple(fields))

    def _setting(self, name: str, button: Control | None) -> str:
        overridden = button.element.get(f"form{name}") if button else None
        return overridden or self.element.get(name, "")

    def _encoding(self) -> str:
        accepted = self.element.get("accept-charset", "").replace(",", " ").split()
        for name in [*accepted, self.page_encoding]:
            try:
                if "a".encode(name) == b"a":  # A browser sends UTF-8 from a page in UTF-16.
                    return codecs.lookup(name).name
            except (LookupError, UnicodeError):
                continue
        return "utf-8"


def forms_of(page: Page, encoding: str = "utf-8") -> list[Form]:
    return [Form(page, element, encoding) for element in page.root.iter("form")]


def _option_value(option: Element) -> str:
    return option.get("value", text_of(option))


def _pressed(button: Control | None) -> Iterator[tuple[str, str]]:
    if button and button.kind == "image":
        prefix = f"{button.name}." if button.name else ""
        yield from ((f"{prefix}x", "1"), (f"{prefix}y", "1"))
    elif button and button.name:
        yield button.name, button.element.get("value", "")


def _multipart(fields: Sequence[tuple[str, str]]) -> str:
    escapes = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})
    parts = (
        f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{name.translate(escapes)}"\r\n'
        f"\r\n{value}\r\n"
        for name, value in fields
    )
    return f"{''.join(parts)}--{_BOUNDARY}--\r\n"
