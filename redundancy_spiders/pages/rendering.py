"""What a browser makes of a page before it shows it, where that takes no script of the site's."""

import re
from collections import defaultdict

from lxml import etree

from redundancy_spiders.pages.data.linked import without_entities
from redundancy_spiders.pages.text import Element
from redundancy_spiders.values.characters import writable

_DISSOLVED = "dissolved-element"
_SHADOW_MODES = ("open", "closed")
_MASKED = etree.XPath("//*[@data-cfemail] | //a[contains(@href, 'email-protection')]")
_MASKED_LINK = re.compile(r"cdn-cgi/l/email-protection(?:\.html)?#(.*)")


def attach_shadow_roots(root: Element) -> None:
    """Each host gets the content of its declarative shadow root, with its own in the slots."""
    templates = [each for each in root.iter("template") if _is_shadow_root(each)]
    for template in reversed(templates):  # Inner ones first, so that no slot is filled twice.
        if (host := template.getparent()) is not None:
            _attach(template, host)
    if templates:
        _dissolve(root)


def unmask_addresses(root: Element) -> None:
    """Cloudflare masks whatever looks like an e-mail address, in texts and in links."""
    for element in _MASKED(root):
        if text := _unmasked(element.get("data-cfemail", "")):
            element.clear(keep_tail=True)
            element.tag, element.text = _DISSOLVED, text
        elif (link := _MASKED_LINK.search(element.get("href", ""))) and (to := _unmasked(link[1])):
            element.set("href", f"mailto:{to}")
    _dissolve(root)


def _dissolve(root: Element) -> None:
    """Texts that come to touch are made one node, as XPath and the learner expect."""
    parents = {each.getparent() for each in root.iter(_DISSOLVED)}
    etree.strip_tags(root, _DISSOLVED)
    for parent in (each for each in parents if each is not None):
        parent.text = parent.text and writable(parent.text)
        for child in parent:
            child.tail = child.tail and writable(child.tail)


def _is_shadow_root(template: Element) -> bool:
    mode = template.get("shadowrootmode") or template.get("shadowroot", "")
    return mode.lower() in _SHADOW_MODES


def _attach(template: Element, host: Element) -> None:
    assigned: dict[str, list[Element]] = defaultdict(list)
    slots = list(template.iter("slot"))
    if host.text and host.text.strip():
        assigned[""].append(_text_node(host.text))
    host.text = None
    for child in list(host):
        tail, child.tail = child.tail, None
        if child is not template and isinstance(child.tag, str) and child.tag != "script":
            assigned[child.get("slot", "")].append(child)
            host.remove(child)
        if tail and (tail.strip() or assigned[""]):
            assigned[""].append(_text_node(tail))
    for slot in slots:
        if content := assigned.pop(slot.get("name", ""), None):
            slot.clear(keep_tail=True)
            slot.extend(content)
        slot.tag = _DISSOLVED
    template.tag = _DISSOLVED


def _text_node(text: str) -> Element:
    node = etree.Element(_DISSOLVED)
    node.text = writable(text)
    return node


def _unmasked(code: str) -> str:
    """The first byte is the key to the others."""
    try:
        key, *masked = bytes.fromhex(code)
        return writable(without_entities(bytes(byte ^ key for byte in masked).decode()))
    except ValueError:
        return ""
