import pytest
from lxml import etree
from parsel import Selector

from redundancy_spiders.pages.page import Page


def body_of(html):
    return etree.tostring(Page.parse("", html).root.find("body"), method="html").decode()[6:-7]


@pytest.mark.parametrize(
    ("html", "body"),
    [
        (
            "<html><body><p>Menu</p></body></html><h1>Alien</h1>1979",
            "<p>Menu</p><h1>Alien</h1>1979",
        ),
        ("<html><p>a</p></html><html><body><p>b</p></html><p>c", "<p>a</p><p>b</p><p>c</p>"),
        ("<html><title>Films</title></html><h1>Alien</h1>", "<h1>Alien</h1>"),
        (
            "<ul><li>a<div></li><LI>b<div><div></div></LI></ul><p>c",
            "<ul><li>a<div></div></li><li>b<div><div></div></div></li></ul><p>c</p>",
        ),
        (
            "<dl><dd><div>a<!-- <div> --><script>'<div></dd>'</script></dd><dd>b</dd></dl>",
            "<dl><dd><div>a<!-- <div> --><script>'<div></dd>'</script></div></dd><dd>b</dd></dl>",
        ),
        ("<p>Lead <3 ppm</p><p>b</p>", "<p>Lead &lt;3 ppm</p><p>b</p>"),
    ],
)
def test_faulty_markup_is_read_as_a_browser_reads_it(html, body):
    assert body_of(html) == body


def test_sound_markup_gives_the_tree_that_parsel_gives():
    html = (
        "<html><body><table><tr><td><ul><li><div>a</div></li></ul></td></tr></table></body></html>"
    )
    assert etree.tostring(Page.parse("", html).root) == etree.tostring(Selector(html).root)
