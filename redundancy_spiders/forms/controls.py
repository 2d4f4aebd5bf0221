"""A form's controls, and the values that each holds when the page has loaded."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from lxml import etree

from redundancy_spiders.pages.text import Element, squeeze, text_of

CONTROL_TAGS = ("input", "select", "textarea", "button")
SUBMITS = frozenset({"submit", "image"})

_TYPED = frozenset({"text", "search"})
_BUTTONS = SUBMITS | {"button", "reset"}
_INPUT_KINDS = (
    _TYPED
    | _BUTTONS
    | frozenset(
        "hidden tel url email password date month week time datetime-local number range color "
        "checkbox radio file".split()
    )
)
_NUMBER = re.compile(r"-?(?:\d{1,20}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d)?", re.ASCII)
_COLOUR = re.compile(r"#[0-9a-f]{6}")
_IS_DISABLED_OPTION = etree.XPath("boolean(@disabled | parent::optgroup/@disabled)")
# What stands in a disabled fieldset's first legend stays usable.
_IS_INERT = etree.XPath(
    "@disabled or ancestor::template or ancestor::datalist"
    " or count(ancestor::fieldset[@disabled])"
    " > count(ancestor::legend[parent::fieldset/@disabled][not(preceding-sibling::legend)])"
)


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
        kind = self.element.get("type", "").lower()
        if self.element.tag == "button":
            return kind if kind in ("button", "reset") else "submit"
        return kind if kind in _INPUT_KINDS else "text"

    @property
    def is_inert(self) -> bool:
        """Whether a browser neither lets it be used nor sends it."""
        return bool(_IS_INERT(self.element))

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
            if not _IS_DISABLED_OPTION(option)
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
        element, value = self.element, self.element.get("value", "")
        match self.kind:
            case "select":
                return _selected(element)
            case "checkbox" | "radio":
                return [] if element.get("checked") is None else [element.get("value", "on")]
            case "textarea":
                return [(element.text or "").removeprefix("\n")]
            case "range":
                return [_slider_value(element)]
            case "number":
                return [value if _NUMBER.fullmatch(value) else ""]
            case "color":
                return [value.lower() if _COLOUR.fullmatch(value.lower()) else "#000000"]
            case "hidden":
                return [value]
        return [] if self.is_button else [value.replace("\n", "").replace("\r", "")]

    def _label(self) -> str:
        element = self.element
        named = element.xpath("//label[@for = $id]", id=element.get("id", "\n"))
        if labels := [*named, *element.iterancestors("label")]:
            return text_of(labels[0])
        # Without a label, the text just before it, unless another control stands between.
        before = "preceding::node()[self::input or self::select or self::text()[normalize-space()]]"
        texts = element.xpath(f"{before}[1][self::text()][ancestor::form][not(parent::option)]")
        return squeeze(texts[0]) if texts else ""


def _option_value(option: Element) -> str:
    return option.get("value", text_of(option))


def _selected(select: Element) -> list[str]:
    """A drop-down list falls back on its first option, and a list box on none."""
    options = list(select.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    if select.get("multiple") is None:
        is_drop_down = _number(select, "size", 1) <= 1
        usable = [option for option in options if is_drop_down and not _IS_DISABLED_OPTION(option)]
        chosen = chosen[-1:] or usable[:1]
    return [_option_value(option) for option in chosen if not _IS_DISABLED_OPTION(option)]


def _slider_value(slider: Element) -> str:
    """The middle unless it has a value, within its bounds and on one of its steps."""
    least = _number(slider, "min", 0)
    most = max(least, _number(slider, "max", 100))
    value = min(most, max(least, _number(slider, "value", (least + most) / 2)))
    if slider.get("step", "").lower() != "any":
        step = max(_number(slider, "step", 1), Decimal(0)) or Decimal(1)
        base = _number(slider, "min", _number(slider, "value", 0))
        value = base + step * ((value - base) / step).to_integral_value(ROUND_HALF_UP)
        if value > most:
            value -= step
    return f"{value.normalize():f}"


def _number(element: Element, attribute: str, default: Decimal | int) -> Decimal:
    text = element.get(attribute, "")
    return Decimal(text if _NUMBER.fullmatch(text) else default)
