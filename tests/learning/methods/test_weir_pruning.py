import re

from redundancy_spiders.learning.methods.weir.generation import generate_rules
from redundancy_spiders.learning.methods.weir.pairs import SiteVectors, close_pairs
from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.learning.methods.weir.vectors import read_vectors
from tests.learning.methods.sites import pages_of

ROWS = range(30)
PAGES = range(12)


def almanac(number):
    """Each page lacks other rows, and all its values share words."""
    rows = (row for row in ROWS if (row + number) % 5)
    cells = (
        f"<tr><th>Topic {row}:</th><td>land{number} of fact{row}x{number}</td></tr>" for row in rows
    )
    return f"<table>{''.join(cells)}</table>"


def site(name, parameters):
    pages = pages_of(almanac, PAGES, name)
    rules = generate_rules({page: page.texts for page in pages}, parameters)
    rows = {str(number): number for number in PAGES}
    return SiteVectors(rows, read_vectors(name, rules, pages, parameters))


def test_rules_that_stray_across_labels_are_not_read():
    def most_facts_in_a_rule(parameters):
        vectors = (c for c in site("a", parameters).vectors if not c.is_list)
        return max(
            len(set(re.findall(r"fact\d+", " ".join(c.texts)))) for c in vectors if not c.labels
        )

    assert most_facts_in_a_rule(Parameters(most_cuts=0, stray_share=1)) > 1
    assert most_facts_in_a_rule(Parameters(most_cuts=0, stray_share=0)) <= 1


def test_each_rule_meets_few_partners_and_its_twin_is_among_them():
    parameters = Parameters(most_partners=2, most_cuts=0)
    one, other = site("a", parameters), site("b", parameters)
    pairs = close_pairs([one, other], parameters)
    assert len(pairs) <= 2 * (len(one.vectors) + len(other.vectors))
    twins = {pair.first for pair in pairs if pair.first.cells == pair.second.cells}
    assert twins >= {vector for vector in one.vectors if vector.labels and not vector.is_list}
