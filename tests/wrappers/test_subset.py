import pytest

from redundancy_spiders.wrappers.subset import check_xpath


@pytest.mark.parametrize(
    "xpath",
    [
        ".",
        "/html[1]/body/div[last() - 1]/text()",
        "(//h1 | //h2)[1]//@title",
        "normalize-space(//title)",
        "//dt[normalize-space() = 'Year:']/following-sibling::dd[1]",
        "//div[div div 2 > count(.//a) * 2]/or",
        "//*[name() = 'fb:like'][contains(., '[//a] $b id(c)')]",
        "descendant::text()[not(parent::b)] | ../text",
    ],
)
def test_the_subset_holds_what_rules_need(xpath):
    assert check_xpath(xpath) is None


@pytest.mark.parametrize(
    ("xpath", "cause"),
    [
        ("//a[//b]", "absolute path inside a predicate"),
        ("//a[. = 'x' or count((/html)) > 0]", "absolute path inside a predicate"),
        ("//a[b | //c]", "absolute path inside a predicate"),
        ("//a[re:test(., 'b')]", "prefix re:"),
        ("//svg:*", "prefix svg:"),
        ("document('page.xml')", r"calls document\(\)"),
        ("//a[has-class('b')]", r"calls has-class\(\)"),
        ("id('a')", r"calls id\(\)"),
        ("//a[@id = $b]", "variable"),
        ("//namespace::*", "axis namespace::"),
        ("//a[contains(.)]", "wrong number of arguments"),
        ("//a[count('b')]", "not a set of nodes"),
        ("//a['b' | c]", "not a set of nodes"),
        ("position()", "outside a predicate"),
        ("//a[. = 'b]", "not valid"),
        ("//a[. = '\0']", "not valid"),
        ("//a[", "ends too early"),
        ("", "ends too early"),
        ("(" * 99 + "a" + ")" * 99, "nested more than"),
        ("a/" * 5000 + "a", "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_all_else_is_refused_with_the_cause(xpath, cause):
    with pytest.raises(ValueError, match=cause):
        check_xpath(xpath)
