"""DeepEL, after Souza and Mello: extraction and labelling with a knowledge base."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.methods.base import (
    Failed,
    Learned,
    Method,
    Outcome,
    Sample,
    field_for,
    pages_of_examples,
)
from redundancy_spiders.methods.deepel.columns import Labelling, columns_of, share
from redundancy_spiders.methods.deepel.dependency import implication, label_pair
from redundancy_spiders.methods.deepel.knowledge import Knowledge, knowledge_of
from redundancy_spiders.methods.deepel.links import link_rule
from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.locating import records_xpath
from redundancy_spiders.methods.deepel.marks import MarkedPage
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.methods.deepel.quantities import label_quantity
from redundancy_spiders.methods.deepel.slots import slots_of
from redundancy_spiders.methods.deepel.structure import StructureFinder
from redundancy_spiders.methods.deepel.wording import label_texts
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, text_nodes
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.records import Records

T = TypeVar("T")

_PAGES_TO_DETECT = 2
_RECORDS_TO_DETECT = 20


class DeepEl(Method):
    """Finds the repeated records of result pages, and labels their fields from what is known.

    A. F. de Souza and R. dos S. Mello, "Definição e Avaliação de uma Abordagem para Extração e
    Rotulação de Conteúdo Obtido da Deep Web".
    """

    name = "deepel"

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Outcome]:
        return {sample.site: self._learn(sample, knowledge_of(domain)) for sample in samples}

    def _learn(self, sample: Sample, knowledge: Knowledge) -> Outcome:
        taught = pages_of_examples(sample.pages, knowledge.domain)
        pages = list(dict.fromkeys([*taught, *spread(sample.pages, PARAMETERS.most_pages)]))
        records = find_records(pages, knowledge)
        if records is None:
            return Failed(
                f"No page lists records of {knowledge.domain.name}. Give result pages with at "
                "least two records, or use the default method for pages that show one."
            )
        nodes = [node for page in pages for node in records.nodes(page)]
        most = PARAMETERS.most_records
        listing = Listing(nodes[:most] if taught else spread(nodes, most), knowledge)
        labellings = label(listing)
        if not labellings:
            return Failed(
                f"The pages list {len(nodes)} records, but none of their fields is an attribute of "
                f"{knowledge.domain.name}. Check the domain, or give a few records with --seeds."
            )
        fields = complete(labellings, knowledge)
        wrapper = Wrapper(
            site=sample.site,
            domain=knowledge.domain.name,
            method=self.name,
            attributes=fields,
            missing={
                name: "no field of the records has its values, labels or form"
                for name in knowledge.concepts
                if name not in fields
            },
            records=replace(records, link=link_rule(listing, labellings)),
        )
        return Learned(wrapper)


def detect_domain(pages: Sequence[Page], domains: Iterable[Domain]) -> Domain | None:
    """HDD: the domain whose mandatory attributes the pages' records show, if there is one."""
    fits = {
        domain: _fit(spread(pages, _PAGES_TO_DETECT), knowledge_of(domain)) for domain in domains
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] else None


def _fit(pages: Sequence[Page], knowledge: Knowledge) -> float:
    """The confidence in a domain's labels, the mandatory ones counting double. 0 without one."""
    records = find_records(pages, knowledge)
    nodes = [node for page in pages for node in records.nodes(page)] if records else []
    labellings = label(Listing(spread(nodes, _RECORDS_TO_DETECT), knowledge)) if nodes else {}
    telling = {
        c.name for c in knowledge.mandatory if c.attribute.mandatory or not c.attribute.identifies
    }
    if len(labellings) < 2 or telling.isdisjoint(labellings) or not _are_records(nodes):
        return 0.0
    return sum(
        labelling.confidence * (1 + knowledge.concepts[name].attribute.mandatory)
        for name, labelling in labellings.items()
    )


def _are_records(nodes: Sequence[Element]) -> bool:
    """Whether they are more than the entries of a filter, which have one text each."""
    return share(nodes, lambda node: len(text_nodes(node)) > 1) >= PARAMETERS.usual


def find_records(pages: Sequence[Page], knowledge: Knowledge) -> Records | None:
    """Extraction, the paper's Algorithm 1."""
    marked = [MarkedPage(page, knowledge) for page in pages]  # HEI and HAM
    structure = StructureFinder(marked, knowledge).most_repeated()  # HER
    if structure is None:
        return None
    return Records(records_xpath(structure.starts, pages), rows=structure.rows)


def label(listing: Listing) -> dict[str, Labelling]:
    """Labelling, the paper's Algorithm 2: by similarity to known values, then by pattern."""
    knowledge = listing.knowledge
    slots = slots_of(listing)
    columns = columns_of(slots, listing)
    found: dict[str, Labelling] = {}
    for pair in knowledge.dependencies:
        found |= label_pair(pair, columns, listing)
    paired = {concept for pair in knowledge.dependencies for concept in pair}
    rest = [concept for concept in knowledge.texts if concept not in paired]
    found |= label_texts(rest, columns, listing, taken=list(found.values()))
    for concept in knowledge.typed:
        if labelling := label_quantity(concept, slots, listing, taken=list(found.values())):
            found[concept.name] = labelling
    return found


def complete(labellings: dict[str, Labelling], knowledge: Knowledge) -> dict[str, Field]:
    """The fields in column order. HDC adds what one attribute implies about another."""
    fields = {
        name: field_for(knowledge.domain.attributes[name], one.rules, one.confidence, one.evidence)
        for name, one in labellings.items()
    }
    for pair in knowledge.dependencies:
        general, specific = pair
        if specific.name in fields and (implied := implication(pair, knowledge.domain)):
            confidence = fields[specific.name].confidence
            unread = field_for(general.attribute, (), confidence, [f"{specific.name} implies it"])
            fields[general.name] = replace(fields.get(general.name, unread), implied=implied)
    return {name: fields[name] for name in knowledge.concepts if name in fields}


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """At most so many of the items, from all along the sequence."""
    return items if len(items) <= most else [items[i * len(items) // most] for i in range(most)]
