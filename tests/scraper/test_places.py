from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.places import Places
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule


def test_records_that_are_copies_lead_back_to_the_pages_own_elements():
    page = Page.parse(
        "",
        "<table><tr><td rowspan=2>Kent</td><td>Deal</td></tr><tr><td><a href=/dover>Dover</a></td>"
        "</tr></table><dl><dt>Ash</dt><dd><s>£9</s><i>£7</i></dd><dt>Elm</dt><dd>£8</dd></dl>",
    )

    def cell(places, position, xpath, **options):
        place = places.of_cell(position, Field((Rule(xpath, **options),)))
        return place and (list(place.elements), place.attribute)

    grid, find = Places(page, Records("//tr", grid=True)), page.root.xpath
    assert cell(grid, 1, "td[1]") == (find("//td[@rowspan]"), None)
    assert cell(grid, 1, "td[2]/a/@href") == (find("//a"), "href")
    assert cell(grid, 0, "td[2]/a/@href") is None
    pairs = Places(page, Records("//dt", rows=2))
    assert list(pairs.of_record(1).elements) == find("//dt[2] | //dd[2]")
    assert cell(pairs, 0, "dd/*", as_seen=True) == (find("//i"), None)
