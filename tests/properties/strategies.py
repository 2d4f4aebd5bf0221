"""Texts and wrappers to try. Texts are made of the pieces that parsers look for."""

from typing import get_args

import msgspec
from hypothesis import strategies as st
from msgspec import inspect

from redundancy_spiders.values.types import TYPES
from redundancy_spiders.wrappers.model import Wrapper
from redundancy_spiders.wrappers.steps import Step

PIECES = [
    *"0 1 7 12 31 000 1979 2024 9780306406157 ٣ ３ ² ½ ſ İ K ß".split(),
    *". , : / - – ' \" ( ) [ ] { } | \\ * + ? $ € R$ zł EUR & % T P H M".split(),
    *"k million 万 km mi m cm ft in kg lb h min May Sept de 年 月 and Jr http://".split(),
    *[" ", "  ", "\n", "\xa0", "9" * 400, '{"name": [1, "A", {"name": null}]}'],
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=10).map("".join)

XPATHS = ["//h1", ".//a/@href", '//td[.="it\'s"]/following-sibling::*[1]', "string(//title)"]
_BY_FIELD = {
    "type": st.sampled_from(list(TYPES)),
    "xpath": st.sampled_from(XPATHS),
    "leave_out": st.none() | st.sampled_from(XPATHS),
    "data": st.sampled_from([None, "comments", "ld+json", "window.state"]),
    "markers": st.lists(st.sampled_from(XPATHS), max_size=2).map(tuple),
}


def instances(kind):
    """Any value of a type in the wrapper file, so that a new field or step is tried unasked."""
    match kind:
        case inspect.StructType():
            fields = {f.name: _BY_FIELD.get(f.name, instances(f.type)) for f in kind.fields}
            return st.fixed_dictionaries(fields).map(lambda f: _valid(kind.cls, f)).filter(bool)
        case inspect.UnionType():
            return st.one_of(*map(instances, kind.types))
        case inspect.VarTupleType():
            return st.lists(
                instances(kind.item_type), min_size=kind.min_length or 0, max_size=2
            ).map(tuple)
        case inspect.DictType():
            names = st.text("abé_", min_size=1, max_size=5).map("x{}".format)
            return st.dictionaries(names, instances(kind.value_type), min_size=1, max_size=2)
    return _scalars(kind)


def _scalars(kind):
    match kind:
        case inspect.StrType():
            return texts.filter(lambda text: len(text) >= (kind.min_length or 0))
        case inspect.IntType():
            return st.integers(-2 if kind.ge is None else kind.ge, 2)
        case inspect.FloatType():
            return st.floats(0, 1)
        case inspect.LiteralType():
            return st.sampled_from(kind.values)
        case inspect.BoolType():
            return st.booleans()
        case inspect.NoneType():
            return st.none()
    raise TypeError(f"Add a strategy for {kind}.")


def _valid(cls, fields):
    if "fields" in fields and not fields["records"]:
        fields = fields | {"fields": {}}
    try:
        return cls(**fields)
    except (ValueError, msgspec.ValidationError):
        return None


STEP_KINDS = get_args(Step)
wrappers = instances(inspect.type_info(Wrapper)).map(
    lambda wrapper: msgspec.structs.replace(wrapper, key=tuple(wrapper.attributes)[:1])
)
