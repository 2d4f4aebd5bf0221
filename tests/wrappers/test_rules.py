import pytest
from parsel import Selector

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.rules import select_texts

HTML = """<ul><li class="a">1</li><li class="a">2</li><li class="x]">3</li></ul>
<ul><li class="a">4<ul><li class="a">5</li></ul></li><li n="2" title="//a[b]">6</li></ul>"""


@pytest.mark.parametrize(
    "xpath",
    [
        "//li[@class='a']/text()",
        "//li[@class='a'][1]/text()",
        "(//li[@class='a'])[2]/text()",
        "//li[@class='x]' or starts-with(normalize-space(text()), '6')]/text()",
        "//li[@n + 0]/text()",
        "//li[@class='a' and position()=1]/text()",
        ".//ul//li[@class][not(count(*) = 1 and ul)]/text()",
        "//ul//li[@class] [2]/text()",
        "//li[@class][not(ul)][last()]/text()",
        "//ul[li[2]]//li[not(position() = 1)]/text()",
        "//li[count(ul)]/text()",
        "//li[@title='//a[b]']/text()",
        "//li[starts-with(normalize-space(), '4') or @n]/ul/li/text()",
        "//ul[starts-with(normalize-space(), '4')]/li[2]/text()",
        "//li[normalize-space()='1']/following-sibling::li/text()",
    ],
)
def test_a_rule_selects_what_parsel_would_though_it_is_respelled_for_speed(xpath):
    expected = Selector(HTML).xpath(xpath).getall()
    assert expected
    assert select_texts(xpath, Page.parse("", HTML).root) == expected
