import pytest
from lxml import etree

from redundancy_spiders.wrappers.identity import result_keys


def keys(link, text, **sent):
    return next(result_keys([(link, etree.fromstring(f"<p>{text}</p>"))], sent.items()))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (keys("/car?id=1", "Ka $900"), keys("/car?id=1", "Promoted! Ka $900")),
        (keys("/car?id=1&q=a&pos=1", "Ka", q="a"), keys("/car?id=1&q=b&pos=7", "Ka", q="b")),
        (keys(None, "1. Ka $900"), keys(None, "14. Ka $900")),
    ],
)
def test_a_record_is_known_again(one, other):
    assert one & other


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (keys("/car?id=1", "Ka $900"), keys("/car?id=2", "Ka $900")),
        (keys("/car?q=a&n=1", "Ka", q="a"), keys("/car?q=b&n=1", "Uno", q="b")),
        (keys(None, "Ka <img src='1.jpg'/>"), keys(None, "Ka <img src='2.jpg'/>")),
    ],
)
def test_different_offers_stay_apart(one, other):
    assert not one & other


def test_equal_records_on_one_page_are_two_offers():
    first, second = result_keys([(None, etree.fromstring("<p>Ka</p>"))] * 2, ())
    assert not first & second
