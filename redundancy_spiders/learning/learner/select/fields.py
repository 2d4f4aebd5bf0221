"""From a chosen column to a wrapper's field, with the evidence in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from redundancy_spiders.learning.learner.knowledge.agreement import holds
from redundancy_spiders.learning.learner.measure import features, traits
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate, Search
from redundancy_spiders.learning.learner.select.choosing import Choice
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.tables.domains.implying import implied_values
from redundancy_spiders.tables.domains.model import Contradiction, Domain
from redundancy_spiders.values.notation import infer_notation
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers.model import DOUBTFUL_BELOW, Field
from redundancy_spiders.wrappers.records import Implication

_JUST_DOUBTFUL = DOUBTFUL_BELOW - 0.05
_SUREST = 0.99


def field_of(choice: Choice) -> Field:
    """A column that contradicts an example is doubtful, whatever else speaks for it."""
    candidate = choice.candidate
    is_contradicted = any(contradictions(candidate.search, candidate))
    return Field(
        rules=choice.rules,
        type=candidate.type,
        is_list=candidate.is_list,
        notation=_notation(candidate),
        confidence=round(min(choice.confidence, _JUST_DOUBTFUL if is_contradicted else _SUREST), 2),
        evidence=tuple(_evidence(candidate)),
    )


def contradictions(search: Search, candidate: Candidate | None) -> Iterator[Contradiction]:
    """The replay of the examples. An example's empty cell counts only if its page was named."""
    for at in sorted([*search.typed, *search.stated_blank]):
        scope, typed = search.site.scopes[at], search.known.get(at, ())
        given = candidate.values[at] if candidate else ()
        if not (candidate.agrees(at) if candidate and typed else typed == given):
            nearest = _nearest(scope, typed, given, search.target.kind)
            yield Contradiction(search.target.name, scope.page.url, typed, given, nearest)


def with_implied(fields: Mapping[str, Field], domain: Domain) -> dict[str, Field]:
    """The fields in column order, with what one attribute's value implies about another."""
    completed = dict(fields)
    for name, attribute in domain.attributes.items():
        if attribute.implied_by in fields and (table := implied_values(attribute, domain)):
            implied = Implication(attribute.implied_by or "", table)
            unread = Field(
                type=attribute.type,
                confidence=fields[implied.by].confidence,
                evidence=(f"{implied.by} implies it",),
            )
            completed[name] = replace(fields.get(name, unread), implied=implied)
    return {name: completed[name] for name in (*domain.attributes, *fields) if name in completed}


def _notation(candidate: Candidate) -> Notation:
    """The examples settle what `90.000` is, where all of a site's values leave that open."""
    search, kind = candidate.search, candidate.type
    pairs = [
        (candidate.values[at][0], search.known[at][0])
        for at in search.typed
        if candidate.values[at]
    ]

    def agreeing(notation: Notation) -> int:
        readings = ((read(kind, given, notation), read(kind, known)) for given, known in pairs)
        return sum(bool(one and other and one.value == other.value) for one, other in readings)

    shown = infer_notation(kind, candidate.flat)
    if kind == "date":
        options = [replace(shown, day_first=order) for order in (True, False)]
    else:
        options = [Notation(decimal="."), Notation(decimal=",")]
    best = max(options, key=agreeing)
    return best if kind != "text" and agreeing(best) > agreeing(shown) else Notation()


def _nearest(scope: Scope, typed: tuple[str, ...], given: tuple[str, ...], kind: str) -> str | None:
    texts = [node.text for tree in scope.trees for node in tree.texts]
    whole = [*given, " ".join(texts)] if kind == "text" else [*given, *texts]
    absent = next((value for value in typed if not holds(whole, value, kind)), None)
    best = absent and process.extractOne(
        absent, [*given, *texts], scorer=fuzz.ratio, processor=str.casefold
    )
    return best[0] if best else None


def _evidence(candidate: Candidate) -> Iterator[str]:
    search, target = candidate.search, candidate.search.target
    if not candidate.filled:
        return
    if search.known:
        agreeing = sum(each.recall > 0 for each in candidate.agreements)
        noun = "examples" if len(search.typed) == len(search.known) else "known records"
        yield f"agrees with {agreeing} of {len(search.known)} {noun}"
    labels = [candidate.names.heading, *(each.before for each in candidate.besides)]
    if target.labels.match(label := max(labels, key=target.labels.match)):
        yield f"stands under the label {label!r}"
    if named := [name for name in candidate.names.own if target.labels.match(name)]:
        yield f"is called {named[0]!r} in the markup"
    if (known := features.known_values(candidate)) and not search.typed:
        yield f"{known:.0%} of its values are known ones"
    if target.is_formed and features.has_type(candidate) >= PARAMETERS.usual:
        yield "its values have the expected form"
    if traits.is_in_title(candidate) >= PARAMETERS.usual:
        yield "the title repeats it"
    yield f"has a value in {candidate.filled} of {len(candidate.values)} sampled records"
