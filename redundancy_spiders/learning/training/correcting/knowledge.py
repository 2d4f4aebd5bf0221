"""What a wrapper knows of its site, as a domain to learn from again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.domains.loading import built_in, built_in_domains, load_domain
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from redundancy_spiders.tables.domains.seeds import new_attribute, with_identifier
from redundancy_spiders.wrappers.model import Wrapper


def known_domain(wrapper: Wrapper, feeds: Sequence[Path]) -> Domain:
    """The wrapper's attributes as they were, with the records of the feeds or its own."""
    if not feeds and not wrapper.baseline.records:
        raise UserError("The wrapper kept no records. Give an earlier feed with --seeds FEED.")
    if feeds:
        return _as_wrapped(load_domain(wrapper.domain, feeds), wrapper)
    kept = (replace(record, from_seeds=True) for record in kept_records(wrapper))
    domain = _built_in(wrapper)
    return _as_wrapped(replace(domain, records=(*kept, *domain.records)), wrapper)


def built_in_knowledge(wrapper: Wrapper) -> Domain:
    """The wrapper's attributes, and whatever else its domain has, if that is a built-in one."""
    domain = _built_in(wrapper)
    return replace(domain, attributes={**domain.attributes, **_attributes(domain, wrapper)})


def kept_records(wrapper: Wrapper) -> Iterator[Record]:
    for row in wrapper.baseline.records:
        values = {name: (cell,) if isinstance(cell, str) else cell for name, cell in row.items()}
        url = next(iter(values.pop("url", ())), None)
        yield Record(values, url)


def _built_in(wrapper: Wrapper) -> Domain:
    is_built_in = wrapper.domain in built_in_domains()
    return built_in(wrapper.domain) if is_built_in else Domain(wrapper.domain, {})


def _attributes(domain: Domain, wrapper: Wrapper) -> dict[str, Attribute]:
    return {
        name: replace(
            domain.attributes.get(name) or new_attribute(domain, name, field.is_list),
            type=field.type,
            is_list=field.is_list,
        )
        for name, field in wrapper.attributes.items()
    }


def _as_wrapped(domain: Domain, wrapper: Wrapper) -> Domain:
    attributes = _attributes(domain, wrapper)
    records = (
        replace(record, values={n: v for n, v in record.values.items() if n in attributes})
        for record in domain.records
    )
    domain = Domain(domain.name, attributes, tuple(each for each in records if each.values))
    if any(attribute.identifies for attribute in attributes.values()):
        return domain
    return with_identifier(domain)
