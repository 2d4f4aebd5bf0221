"""The JSON that a page carries, by the name of its source. No script is ever run.

| Source             | Its values                                                            |
|--------------------|-----------------------------------------------------------------------|
| `ld+json`          | Each JSON-LD object, at the top of a script or in its `@graph`        |
| `#ID`              | The JSON script with that id                                          |
| `application/json` | Each JSON script that has no id, or one with a serial number in it    |
| `next`             | The properties of each component in Next's streamed pieces            |
| `nuxt`             | Nuxt's payload                                                        |
| `window.NAME`      | Each object or array that a script assigns to NAME, or pushes onto it |
| `@data-NAME`       | The object or array in each attribute of that name                    |
"""

import re
from functools import lru_cache
from typing import Any

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.data import javascript, linked, nextjs, nuxt
from redundancy_spiders.pages.data.parsing import each_parsed, parse_block, parse_json
from redundancy_spiders.pages.text import Element

__all__ = ["is_source", "parse_json", "read", "sources"]

_ATTRIBUTE = re.compile(r"data-[\w.-]+", re.ASCII)
_SOURCE = re.compile(
    rf"ld\+json|application/json|next|nuxt|#.+|window\..+|@{_ATTRIBUTE.pattern}", re.ASCII
)
_OPENS_JSON = re.compile(r"""\s*(?:\{\s*["']|\[\s*["{\[\d])""")
# A serial number or a hash, which the next page or the next build will not have.
_PASSING_ID = re.compile(r"\d{3}|\d[a-z]+\d|^:", re.IGNORECASE)
_CODE = "code"


def sources(root: Element) -> list[str]:
    """The names of the sources in an element that hold something, in alphabetical order."""
    names = set()
    for script in root.iter("script"):
        kind, text = _kind_of(script), script.text
        if not kind or not text:
            continue
        if kind != _CODE:
            names.add(kind)
        elif nextjs.MARK in text:
            names.add("next")
        else:
            names.update(f"window.{name}" for name in javascript.assigned_names(text))
            if nuxt.MARK in text:
                names.add("nuxt")
    names.discard(f"window.{nuxt.MARK}")
    for element in root.iter("*"):
        for name, value in element.items():
            if _ATTRIBUTE.fullmatch(name) and _OPENS_JSON.match(value):
                names.add(f"@{name}")
    return [name for name in sorted(names) if read(root, name)]


@lru_cache(maxsize=8)  # The sampler, the learner, the pager and the rules all ask.
def read(root: Element, source: str) -> list[Any]:
    """The values of one source in an element, in document order. Nothing else is parsed.

    A block that is empty, beyond repair or past a limit is left out. Callers share the values.
    """
    if not is_source(source):
        raise UserError(
            f"{source!r} names no data of a page. Use ld+json, application/json, next, nuxt, "
            "#ID, window.NAME or @data-NAME."
        )
    if source.startswith("@"):
        texts = root.xpath(f"descendant-or-self::*/{source}", smart_strings=False)
        return each_parsed(parse_block, filter(_OPENS_JSON.match, texts))
    if source.startswith("window."):
        name = source.removeprefix("window.")
        # To copy out every script for each of a page's names fragments the heap by megabytes.
        word = name.rpartition(".")[2]
        scripts = root.xpath("descendant-or-self::script[contains(text(), $word)]", word=word)
        codes = (script.text for script in scripts if _kind_of(script) == _CODE)
        return [value for code in codes for value in javascript.assigned(code, name)]
    if source == "ld+json":
        return linked.objects(_texts(root, source))
    if source == "next":
        return nextjs.properties(_texts(root, _CODE))
    if source == "nuxt":
        return nuxt.payloads(_texts(root, source), _texts(root, _CODE))
    return each_parsed(parse_block, _texts(root, source))


def is_source(name: str) -> bool:
    return _SOURCE.fullmatch(name) is not None


def _texts(root: Element, kind: str) -> list[str]:
    return [script.text or "" for script in root.iter("script") if _kind_of(script) == kind]


def _kind_of(script: Element) -> str | None:
    """The source that a script of data belongs to, `_CODE` for a program, or None."""
    media_type = script.get("type", "").partition(";")[0].strip().lower()
    if media_type == "application/ld+json":
        return "ld+json"
    if media_type in ("", "module") or media_type.endswith(("javascript", "ecmascript")):
        return _CODE
    if not media_type.endswith("json"):
        return None
    identifier = script.get("id", "").strip()
    if identifier == "__NUXT_DATA__" or "data-nuxt-data" in script.attrib:
        return "nuxt"
    if not identifier or _PASSING_ID.search(identifier):
        return "application/json"
    return f"#{identifier}"
