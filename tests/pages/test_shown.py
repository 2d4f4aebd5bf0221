"""A page is read as a browser shows it."""

import pytest

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.reader import seen_text


def shown(html):
    return seen_text(Page.parse("", f"<div>{html}</div>").root.find("body/div"))


def host(shadow, light="", mode="open"):
    return f"<x-box><template shadowrootmode={mode}>{shadow}</template>{light}</x-box>"


def masked(text, key=0x5A):
    return bytes([key, *(byte ^ key for byte in text.encode())]).hex()


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (host("<style>b {}</style><b>Lamp</b>", "Loading", "closed"), "Lamp"),
        (host("$<slot name=p>0</slot> <slot></slot>", "a <i slot=p>5</i><b>lamp</b>"), "$5 a lamp"),
        (host("<slot>Untitled</slot>", " "), "Untitled"),
        (host(host("(<slot></slot>)", "<slot name=n></slot>"), "<b slot=n>Ann</b>"), "(Ann)"),
        ("a<template><b>unused</b></template>", "a"),
    ],
)
def test_a_shadow_root_is_shown_with_its_slots_filled(html, text):
    assert shown(html) == text


def test_what_cloudflare_masked_is_read_in_texts_and_links():
    text = f"<span data-cfemail={masked('zoë@2.1')}>[email protected]</span>"
    link = f"<a href='/cdn-cgi/l/email-protection#{masked('a@b.test')}'>Write</a>"
    root = Page.parse("", f"<p>Get {text} now{link}<i data-cfemail=zz>odd</i>").root
    assert root.xpath("//p/text() | //@href | //i/text()") == [
        "Get zoë@2.1 now",
        "mailto:a@b.test",
        "odd",
    ]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("299<sup>1</sup>", "299"),
        ("<b>299</b><sup>2, 3</sup> kg", "299 kg"),
        ("299<sup>a</sup>", "299"),
        ("299<a href='#n'><sup>12</sup></a>", "299"),
        ("299<a class=footnote href='#n'>4</a>", "299"),
        ("299<sup class=ref>12</sup>", "299"),
        ("2.99<sup>12</sup>", "2.99"),
        ("299 €<sup>3</sup>", "299 €"),
        ("299 kg<sup>1</sup>", "299 kg"),
        ("<sup>1</sup>299", "299"),
        ("Ann Marsh<sup>2</sup>", "Ann Marsh"),
        ("<b>12</b><i>,</i><sup>99</sup> or 1.70<sup>9</sup>", "12,99 or 1.709"),
        ("$10<sup>50</sup>", "$10.50"),
        ("3 × 10<sup>12</sup> or 10<sup>-3</sup>", "3 × 10¹² or 10⁻³"),
        ("2<sup>1</sup>/<sub>2</sub>", "2 1/2"),
        (
            "<sup>14</sup>C, 2<sup>e</sup>, 5<sup>th</sup>, 9 miles<sup>2</sup>",
            "14C, 2e, 5th, 9 miles2",
        ),
    ],
)
def test_a_raised_mark_does_not_join_what_it_follows(html, text):
    assert shown(html) == text


def test_a_picture_is_a_stand_in_only_if_its_name_says_nothing_else():
    pictures = "blanket.png pixel-8.png google-pixel.png lazy-susan.jpg spinner.jpg blank-book.png"
    stand_ins = "blank.gif img-loading.svg pixel_1x1.png shop-placeholder.jpg ajax-loader2.gif"
    names = f"{pictures} {stand_ins}".split()
    images = Page.parse("", "".join(f"<img src=/a/{name}>" for name in names)).root.iter("img")
    assert list(filter(None, map(seen_text, images))) == [f"/a/{n}" for n in pictures.split()]
