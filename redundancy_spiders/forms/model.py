"""An HTML form, and the request that a browser would make from it.

form2request does the latter too, but only in UTF-8 and not as multipart. Old sites need both.
"""

from __future__ import annotations

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from redundancy_spiders.forms.controls import CONTROL_TAGS, SUBMITS, Control
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element

_FORM_END = re.compile(r"(?=</form[\s/>])", re.IGNORECASE)
_LINE_BREAK = re.compile(r"\r\n?|\n")
_CHARSET_PREFIX = re.compile(r"^CP(?=125)")  # Python's name for what the web calls windows-125x.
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
class Form:
    page: Page
    element: Element
    controls: list[Control]
    """Those that it owns and that can be used, in the page's order."""
    page_encoding: str = "utf-8"

    @property
    def buttons(self) -> list[Control]:
        """Those that submit the form."""
        return [control for control in self.controls if control.kind in SUBMITS]

    def action(self, button: Control | None) -> str:
        """Where the form is sent. It is empty if the address is malformed."""
        target = self._setting("action", button).strip()
        url = self.page.absolute(target) if target else self.page.url
        return (url or "").partition("#")[0]

    def is_posted(self, button: Control | None) -> bool:
        return self._setting("method", button).strip().lower() == "post"

    def submit(self, values: Mapping[str, str], button: Control | None) -> Submission:
        """The request for pressing a button, with some fields changed."""
        url, encoding = self.action(button), self._encoding()
        fields = [
            (name, _LINE_BREAK.sub("\r\n", value)) for name, value in self._entries(values, button)
        ]
        query = urlencode(fields, encoding=encoding, errors="xmlcharrefreplace")
        if not self.is_posted(button):
            return Submission(f"{url.partition('?')[0]}?{query}", fields=tuple(fields))
        if self._setting("enctype", button).lower() == _MULTIPART:
            body = _multipart(fields).encode(encoding, "xmlcharrefreplace")
            return Submission(url, body, f"{_MULTIPART}; boundary={_BOUNDARY}", tuple(fields))
        if self._setting("enctype", button).lower() == "text/plain":
            lines = "".join(f"{name}={value}\r\n" for name, value in fields)
            plain = lines.encode(encoding, "xmlcharrefreplace")
            return Submission(url, plain, "text/plain", tuple(fields))
        return Submission(url, query.encode(), "application/x-www-form-urlencoded", tuple(fields))

    def _entries(
        self, values: Mapping[str, str], button: Control | None
    ) -> Iterator[tuple[str, str]]:
        """The HTML Standard's "constructing the entry list"."""
        unsent = dict(values)
        last_checked = {c.name: c for c in self.controls if c.kind == "radio" and c.defaults()}
        for control in self.controls:
            name = control.name
            if control is button:
                yield from _pressed(button)
            elif name in unsent:
                yield name, unsent.pop(name)
            elif not name or name in values:
                continue
            elif control.kind == "hidden" and name.lower() == "_charset_":
                yield name, _CHARSET_PREFIX.sub("windows-", self._encoding().upper())
            elif control.kind != "radio" or last_checked.get(name) is control:
                yield from ((name, value) for value in control.defaults())
            if control.is_text_box and (direction := control.element.get("dirname")):
                yield direction, _direction(control.element)
        yield from unsent.items()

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


def forms_of(page: Page, html: str, encoding: str = "utf-8") -> list[Form]:
    """The forms of a page that was parsed from `html`."""
    owned = _owned_controls(page, html)
    return [Form(page, element, controls, encoding) for element, controls in owned.items()]


def _owned_controls(page: Page, html: str) -> dict[Element, list[Control]]:
    """A form owns the controls from its start tag to its end tag, however it is nested.

    The tree ends a form with its table row or its `div`, so a second one marks the real ends.
    """
    marked = Page.parse(page.url, _FORM_END.sub("<form-end></form-end>", html))
    elements = page.root.iter("form", *CONTROL_TAGS)
    named = {form.get("id"): form for form in reversed(list(page.root.iter("form")))}
    owned: defaultdict[Element, list[Control]] = defaultdict(list)
    open_form = None
    for twin in marked.root.iter("form", "form-end", *CONTROL_TAGS):
        element = None if twin.tag == "form-end" else next(elements, None)
        if next(twin.iterancestors("template"), None) is not None:
            continue
        if element is None:
            open_form = None
        elif element.tag == "form":
            if open_form is None:  # A browser ignores a form inside another.
                open_form = element
                owned.setdefault(element, [])
        elif not (control := Control(element)).is_inert:
            around = next(element.iterancestors("form"), None) if open_form is None else open_form
            owner = named.get(name) if (name := element.get("form")) else around
            if owner is not None:
                owned[owner].append(control)
    return owned


def _direction(element: Element) -> str:
    stated = element.xpath("string(ancestor-or-self::*[@dir][1]/@dir)")
    return "rtl" if stated.lower() == "rtl" else "ltr"


def _pressed(button: Control) -> Iterator[tuple[str, str]]:
    if button.kind == "image":
        prefix = f"{button.name}." if button.name else ""
        yield from ((f"{prefix}x", "1"), (f"{prefix}y", "1"))
    elif button.name:
        yield button.name, button.element.get("value", "")


def _multipart(fields: Sequence[tuple[str, str]]) -> str:
    escapes = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})
    parts = (
        f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{name.translate(escapes)}"\r\n'
        f"\r\n{value}\r\n"
        for name, value in fields
    )
    return f"{''.join(parts)}--{_BOUNDARY}--\r\n"
