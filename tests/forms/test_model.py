from email import message_from_bytes

import pytest

from redundancy_spiders.forms.model import forms_of
from redundancy_spiders.pages.page import Page


def submit(html, values, encoding="utf-8"):
    form = forms_of(Page.parse("http://site.test/a/form?x=1", html), html, encoding)[0]
    return form.submit(values, next(iter(form.buttons), None))


def test_a_form_sends_what_a_browser_would():
    html = """<form action="find?dropped=1#top">
        <input name=q value=old><input type=hidden name=token value="a&amp;b">
        <input name=off disabled>
        <input type=checkbox name=new><input type=checkbox name=used checked>
        <input type=radio name=fuel value=gas><input type=radio name=fuel value=diesel checked>
        <select name=first><option>One<option>Two</select>
        <select name=chosen><option value=1><option value=2 selected></select>
        <select name=several multiple><option>x</select>
        <input type=reset name=r><button name=go value=1></button><button name=other></button>
    </form>"""
    submission = submit(html, {"q": "Land Rover"})
    assert submission.body is None
    assert submission.url == (
        "http://site.test/a/find"
        "?q=Land+Rover&token=a%26b&used=on&fuel=diesel&first=One&chosen=2&go=1"
    )


def test_a_post_without_an_action_goes_to_the_page_itself():
    submission = submit("<form method=POST><input name=q><input type=image name=i>", {"q": "a"})
    assert submission.url == "http://site.test/a/form?x=1"
    assert submission.body == b"q=a&i.x=1&i.y=1"


@pytest.mark.parametrize(
    ("attribute", "encoding", "sent"),
    [
        ("", "utf-8", "Citro%C3%ABn"),
        ("", "cp1252", "Citro%EBn"),
        ("", "cp1251", "Citro%26%23235%3Bn"),
        ("", "utf-16", "Citro%C3%ABn"),
        ("accept-charset='nonsense, utf-8'", "cp1252", "Citro%C3%ABn"),
    ],
)
def test_values_are_sent_in_the_encoding_that_the_site_expects(attribute, encoding, sent):
    submission = submit(f"<form {attribute}><input name=q>", {"q": "Citroën"}, encoding)
    assert submission.url.endswith(f"?q={sent}")


def test_a_multipart_form_is_sent_as_one():
    html = "<form method=post enctype=multipart/form-data><input name=q><input name=n value=5>"
    submission = submit(html, {"q": "Škoda"})
    head = f"Content-Type: {submission.content_type}\r\n\r\n".encode()
    parts = message_from_bytes(head + submission.body).get_payload()
    assert [part.get_param("name", header="content-disposition") for part in parts] == ["q", "n"]
    assert [part.get_payload(decode=True).decode() for part in parts] == ["Škoda", "5"]


ENTRIES = {
    "<select name=a><option selected disabled>Any<option>Red</select>": "",
    "<select name=a><option disabled>Any<option>Red</select>": "a=Red",
    "<select name=a><optgroup disabled><option>Red</optgroup><option>Tan</select>": "a=Tan",
    "<select name=a size=3><option>Red<option>Tan</select>": "",
    "<select name=a multiple><option selected disabled>Red<option selected>Tan</select>": "a=Tan",
    "<fieldset disabled><legend><input name=a></legend><input name=b></fieldset>": "a=",
    "<fieldset disabled><fieldset disabled><legend><input name=a></fieldset></fieldset>": "",
    "<template><input name=a></template><datalist><input name=b></datalist>": "",
    "<input type=range name=a><input type=range name=b min=1 max=4>": "a=50&b=3",
    "<input type=range name=a max=10 step=4 value=99 min=0>": "a=8",
    "<input type=range name=a max=1 step=any>": "a=0.5",
    "<input type=number name=a value=many><input type=color name=b>": "a=&b=%23000000",
    "<input type=radio name=a value=1 checked><input type=radio name=a value=2 checked>": "a=2",
    "<textarea name=a>\none\ntwo</textarea>": "a=one%0D%0Atwo",
    "<button name=a value=1></button><input type=odd name=b dirname=c>": "a=1&b=&c=ltr",
    "<input type=hidden name=_charset_>": "_charset_=UTF-8",
}


@pytest.mark.parametrize(("controls", "sent"), ENTRIES.items())
def test_controls_give_the_entries_that_the_standard_says(controls, sent):
    assert submit(f"<form>{controls}</form>", {}).url.partition("?")[2] == sent


OWNERS = [
    "<table><tr><form><td><input name=a></td></tr><tr><td><input name=b></tr></form></table>",
    "<div><form><input name=a></div><input name=b><!-- </form> --></FORM >",
    "<form><input name=a><form><input name=b></form>",
    "<template><form></form></template><form id=f><input name=a></form><input name=b form=f>",
]


@pytest.mark.parametrize("html", OWNERS)
def test_a_form_owns_its_controls_however_it_is_nested(html):
    assert submit(f"{html}<input name=outside>", {}).url.partition("?")[2] == "a=&b="
