from redundancy_spiders.learning.methods.labels import is_text, route_to_values
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.rules import Rule


def facts(style):
    rows = {"Ports:": ["Aden", "Mocha"], "Rivers:": ["Bana"]}
    html = "".join(
        f"<div class='{style}'>{label}</div>" + "".join(f"<div>{each}</div>" for each in values)
        for label, values in rows.items()
    )
    return Page.parse("http://atlas.test/", html)


def test_a_label_that_differs_from_its_values_by_class_alone_gives_them_up_to_the_next():
    page = facts("topic")
    label, value, *_ = page.texts
    rule = Rule(f"//div/text(){is_text(label)}/{route_to_values(label, value)}")
    assert rule.apply(page.root) == ["Aden", "Mocha"]
    assert rule.apply(facts("other").root) == []
