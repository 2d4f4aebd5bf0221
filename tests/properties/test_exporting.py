"""An exported spider and the library agree, whatever was cut from the one."""

from html import escape

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.inspect import type_info

from benchmarks.exporting import complaints, imported
from redundancy_spiders.exporting.spider import unformatted_source
from redundancy_spiders.library import extract
from redundancy_spiders.values.types import TYPES
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import Rule
from tests.properties.strategies import STEP_KINDS, instances, texts, wrappers

URL = "http://films.test/"
# Each example is a whole export, which is too slow to shrink.
few = settings(max_examples=settings().max_examples // 10, phases=[Phase.generate])
pages = st.lists(texts, min_size=1, max_size=4).map(
    lambda headings: (
        "<title>Alien</title><script>window.state = {a: [{b: 1}]}</script>"
        "<a href='b'>c</a><!-- <h1>Ripley</h1> --><h1>Alien (1979), $9, 2h</h1>"
        + "".join(f"<h1>{escape(heading)}</h1>" for heading in headings)
    )
)


def agree(wrapper, page):
    source = unformatted_source(wrapper)
    assert repr(imported(source).extract(page, URL)) == repr(extract(wrapper, page, URL))
    assert complaints(source, "--isolated", "--select=F821") == ""


def of_fields(fields):
    return Wrapper("films", "movies", "test", {f"x{n}": each for n, each in enumerate(fields)})


def headings(*steps, type="text"):
    return Field((Rule("//h1", steps),), type, is_list=True)


@few
@given(wrappers, pages)
def test_any_wrapper(wrapper, page):
    agree(wrapper, page)


@few
@given(st.tuples(*(instances(type_info(kind)) for kind in STEP_KINDS)), pages)
def test_all_steps(steps, page):
    agree(of_fields(map(headings, steps)), page)


@pytest.mark.slow
@pytest.mark.parametrize("kind", STEP_KINDS, ids=lambda kind: kind.__name__)
@settings(few, max_examples=2)
@given(data=st.data(), page=pages)
def test_each_step_alone(kind, data, page):
    agree(of_fields([headings(data.draw(instances(type_info(kind))))]), page)


@pytest.mark.slow
@pytest.mark.parametrize("name", TYPES)
@settings(few, max_examples=2)
@given(page=pages)
def test_each_type_alone(name, page):
    agree(of_fields([headings(type=name)]), page)
