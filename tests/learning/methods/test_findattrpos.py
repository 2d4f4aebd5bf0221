from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from tests.learning.methods.sites import SAMPLED, column, learn, true
from tests.learning.training.library import book, frame

NAMES = ("title", "author", "publisher")


def test_a_few_pages_that_show_more_do_not_decide_the_positions():
    def design(number):
        values = book(number)
        names = ("publisher", "author") if number < 4 else ("author",)
        tag = "section" if number < 4 else "article"
        rows = "".join(f"<p>{values[name]}</p>" for name in names)
        return frame("Library", f"<h1>{values['title']}</h1><{tag}>{rows}</{tag}>")

    records = (Record({name: (book(n)[name],) for name in NAMES}) for n in SAMPLED)
    domain = Domain("things", {name: Attribute(name) for name in NAMES}, tuple(records))
    outcome = learn("findattrpos", design, domain)
    assert column(outcome, design, "title") == true("title")
    assert column(outcome, design, "author") == true("author")
