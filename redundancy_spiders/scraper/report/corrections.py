"""What `fix` and `train` print of changed columns, and of the pages that are worth a look."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from redundancy_spiders.learning.training.correcting.changes import Change, Changes, changes
from redundancy_spiders.learning.training.correcting.fixing import Fixed
from redundancy_spiders.learning.training.correcting.questions import Question, questions
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.learning.training.sites import title_of
from redundancy_spiders.program import command_line
from redundancy_spiders.scraper.report.terminal import say
from redundancy_spiders.sites.sources.files import path_in_uri
from redundancy_spiders.tables.cells import join_values
from redundancy_spiders.wording import as_text, counted, shortened
from redundancy_spiders.wrappers.model import Wrapper

_WIDTH = 70
_LONGEST_TYPED = 200
_WORDS_AT_AN_END = 6


def print_fixed(old: Wrapper, fixed: Fixed, names: Collection[str], compared: Changes) -> None:
    """The named attributes, and any that follows from one of them."""
    new = fixed.wrapper
    for name in dict.fromkeys([*names, *(n for n, each in compared.by_attribute.items() if each)]):
        before, after = old.attributes.get(name), new.attributes.get(name)
        changed = compared.by_attribute.get(name, [])
        state = ""
        if before and not after:
            state = "removed, "
        elif after and not before:
            state = "new, "
        say(
            (name, "bold"),
            f": {state}{len(changed):,} of {counted(compared.records, 'sampled record')} changed",
            ("  doubtful" if after and after.is_doubtful else "", "bold yellow"),
        )
        if (before and before.rules) != (after and after.rules):
            for label, style, field in (("old", "red", before), ("new", "green", after)):
                for rule in field.rules if field else ():
                    say((f"  {label} ", style), (str(rule), "dim"))
        for change in changed:
            say(f"  {change.record}  ", *_before_and_after(change))
    for answer in fixed.unchecked:
        say(
            ("check: ", "yellow"),
            f"an earlier example on {answer.url} was left out, as the sample no longer shows it",
        )


def print_review(trained: Trained, replaced: Wrapper | None, path: Path) -> None:
    """The end of a training: what it changed, and what it would like to be told."""
    if replaced:
        differences = changes(replaced, trained.wrapper, trained.items)
        _print_changed_columns(replaced, trained.wrapper, differences)
        say()
    print_questions(trained, path)


def _print_changed_columns(old: Wrapper, new: Wrapper, compared: Changes) -> None:
    lines: list[Sequence[str | tuple[str, str]]] = []
    for name in new.attributes | old.attributes:
        heading = (f"  {name}", "bold")
        if name not in old.attributes or name not in new.attributes:
            lines.append([heading, " is new" if name in new.attributes else " is gone"])
        elif changed := compared.by_attribute.get(name):
            share = f"{len(changed):,} of {counted(compared.records, 'sampled record')}"
            lines.append([heading, f" differs in {share}, as in ", *_before_and_after(changed[0])])
        elif old.attributes[name].rules != new.attributes[name].rules:
            same = ", and the same values in the sample" if name in compared.by_attribute else ""
            lines.append([heading, f" has other rules{same}"])
    verdict = f"{counted(len(lines), 'column')} changed" if lines else "no column changed"
    say((title_of(new), "bold"), f": {verdict} since the last training.")
    for line in lines:
        say(*line)


def print_questions(trained: Trained, path: Path) -> None:
    """The values that are most worth a look, each with the command that corrects it."""
    wrapper, asked = trained.wrapper, questions(trained)
    if not asked:
        return
    say(
        (title_of(wrapper), "bold"),
        f": {counted(len(asked), 'record')} to check. The first value is what is read now. "
        "If it is wrong, put the right one in the command and run it.",
    )
    for question in asked:
        for name, readings in question.readings.items():
            values = " or ".join(_quoted(list(each.texts) or None) for each in readings)
            say("  ", (name, "bold"), f": is it {values}?")
        say("    ", (fix_command(question, wrapper, path), "cyan"))
    say()


def fix_command(question: Question, wrapper: Wrapper, path: Path) -> str:
    """For a POSIX shell, with the values that the wrapper reads now."""
    record = question.record
    values = {name: readings[0].texts for name, readings in question.readings.items()}
    if record.link and wrapper.records and not wrapper.records.shared_links:
        values["link"] = (record.link,)
    elif wrapper.records:
        others = {n: record.read(f) for n, f in wrapper.attributes.items() if n not in values}
        values |= sorted(others.items(), key=lambda pair: len("".join(pair[1])))[-1:]
    page = str(path_in_uri(record.page.url) or record.page.url)
    answers = (f"{n}={join_values(map(_abridged, texts))}" for n, texts in values.items())
    return command_line("fix", path, page, *answers)


def _abridged(text: str) -> str:
    words = text.split()
    if len(text) <= _LONGEST_TYPED or len(words) <= 2 * _WORDS_AT_AN_END:
        return " ".join(words)
    return " ".join([*words[:_WORDS_AT_AN_END], "...", *words[-_WORDS_AT_AN_END:]])


def _before_and_after(change: Change) -> list[str | tuple[str, str]]:
    return [(_quoted(change.before), "red"), " → ", (_quoted(change.after), "green")]


def _quoted(value: object) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, int | float):
        return str(value)
    return f"“{shortened(as_text(value), _WIDTH)}”"
