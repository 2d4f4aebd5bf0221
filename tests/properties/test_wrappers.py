import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from msgspec.inspect import type_info

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import literal
from redundancy_spiders.wrappers.engine import columns, extract
from redundancy_spiders.wrappers.files import format_wrapper, parse_wrapper
from redundancy_spiders.wrappers.rules import refine, select_texts
from redundancy_spiders.wrappers.subset import check_xpath
from tests.properties.strategies import STEP_KINDS, instances, texts, wrappers

PAGE = Page.parse(
    "http://films.test/",
    "<title>Alien</title><h1 id='a'>Alien (1979)</h1><!-- b --><a href='http://['>$9, 2h</a>",
)
XPATH_PIECES = st.sampled_from(
    "/ // . .. * @ a h1 div text() node() comment() [ ] ( ) , | - = < or 1 'a' $v x:a last() "
    "count( not( name( concat( id( self:: ancestor:: namespace::".split()
)
expressions = st.recursive(
    st.sampled_from(["a", "//h1", ".", "@*", "..", "text()", "1", "'a'", "last()", "/"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            "{}[{}] ({})/{} {}|{} {}={} {}//{} count({}) name({}) "
            "contains({},{}) ({})[1] -{}".split()
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)
fewer = settings(max_examples=settings().max_examples // 4)


@pytest.mark.parametrize("kind", STEP_KINDS, ids=lambda kind: kind.__name__)
@fewer
@given(data=st.data(), given_texts=st.lists(texts, max_size=3))
def test_a_step_gives_clean_texts_and_leaves_its_input_alone(kind, data, given_texts):
    step, before = data.draw(instances(type_info(kind))), list(given_texts)
    values = refine(given_texts, [step])
    assert given_texts == before
    assert all(value.strip() and "\n" not in value for value in values)
    assert len(set(values)) == len(values)
    assert step.apply([]) == []


@fewer
@given(wrappers)
def test_a_wrapper_survives_its_file_and_gives_items_of_its_columns(wrapper):
    loaded = parse_wrapper(format_wrapper(wrapper).encode(), "a.json")
    assert loaded == wrapper
    assert all(list(item) == columns(wrapper) for item in extract(loaded, PAGE))


@fewer
@given(wrapper=wrappers, data=st.data())
def test_an_edited_wrapper_is_refused_or_runs(wrapper, data):
    document = parent = json.loads(format_wrapper(wrapper))
    while True:
        key = data.draw(
            st.sampled_from(list(parent if isinstance(parent, dict) else range(len(parent))))
        )
        if not parent[key] or not isinstance(parent[key], dict | list):
            break
        parent = parent[key]
    parent[key] = data.draw(st.sampled_from([None, "", "[", -1, 10**30, 0.5, [], [""], {}]))
    try:
        edited = parse_wrapper(json.dumps(document), "a.json")
    except UserError as error:
        message = str(error)
    else:
        message = json.dumps(extract(edited, PAGE))
    assert "\n" not in message


@settings(max_examples=settings().max_examples * 4)
@given(expressions | st.lists(XPATH_PIECES, max_size=6).map(" ".join))
def test_an_xpath_that_passes_the_check_runs(xpath):
    try:
        check_xpath(xpath)
    except ValueError:
        return
    assert all(isinstance(text, str) for text in select_texts(xpath, PAGE.root))
    assert not any(banned in xpath for banned in ("$", "x:", "id(", "namespace"))


@given(texts.filter(str.isprintable))
def test_any_label_is_safe_inside_an_xpath(label):
    xpath = f"//p[. = {literal(label)}]"
    check_xpath(xpath)
    paragraph = etree.Element("p")
    paragraph.text = label
    assert paragraph.xpath(xpath) == [paragraph]
