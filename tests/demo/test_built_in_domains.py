"""The knowledge in seeds/ agrees with itself."""

import re
from collections import Counter

import pytest

from redundancy_spiders.tables.domains.loading import built_in_domains, load_domain


@pytest.fixture(scope="module", params=built_in_domains())
def domain(request):
    return load_domain(request.param)


def test_no_label_names_two_attributes(domain):
    attributes = domain.attributes.values()
    owners = Counter(label for each in attributes for label in set(map(str.casefold, each.labels)))
    assert [label for label, count in owners.items() if count > 1] == []


def test_known_values_keep_to_their_pattern_and_bounds(domain):
    for name, attribute in domain.attributes.items():
        for value in domain.known_values(name):
            assert re.fullmatch(attribute.pattern or ".+", value)
            if attribute.bounds:
                assert attribute.bounds[0] <= float(value) <= attribute.bounds[1]


def test_no_record_is_there_twice(domain):
    names = [name for name, each in domain.attributes.items() if each.identifies or each.mandatory]
    keys = Counter(tuple(record.values.get(name) for name in names) for record in domain.records)
    assert [key for key, count in keys.items() if count > 1] == []
