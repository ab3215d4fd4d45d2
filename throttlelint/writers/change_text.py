"""`diff` and `generate` as text, and ranges as plain lists."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, starmap

from ..engine.diff import Change, Difference, Value
from ..engine.generate import Generated, pool_advice
from ..model.notation import cidrs, format_range
from ..model.outcome import Outcome
from ..model.units import format_rate
from ..model.words import counted, listed
from .lint_text import witness_options
from .page import Page
from .phrases import limit_words, throttling_words

_AREAS = 4
_ONE_PAGE = 30


def _value_words(change: Change, value: Value, export_gap: bool) -> str:
    if isinstance(value, tuple):
        pools = listed([f'"{pool.rule}" at {format_rate(pool.limit)}' for pool in value])
        return f"{counted(len(value), 'pool')} ({pools})"
    if change.kind == "encryption":
        return "encrypted" if value else "not encrypted"
    return limit_words(value, export_gap=export_gap)


def change_words(change: Change) -> str:
    sides = zip((change.before, change.after), change.export_gaps, strict=True)
    before, after = (_value_words(change, *side) for side in sides)
    return f"{before} → {after}"


def traffic_words(change: Change) -> Iterator[str]:
    for sources, targets, hours in change.traffic[:_AREAS]:
        yield f"{sources} ↔ {targets} ({hours})"
    if len(change.traffic) > _AREAS:
        yield f"and {counted(len(change.traffic) - _AREAS, 'more such block')}"


def _changes(page: Page, changes: Sequence[Change], everything: bool) -> None:
    for change in changes if everything else changes[:_ONE_PAGE]:
        page.gap()
        page.say(change_words(change), label=f"{change.kind}:", style="warning")
        for words in traffic_words(change):
            page.say(words, 2)
        for side, rule in (("before", change.old_rule), ("after", change.new_rule)):
            if rule:
                page.say(
                    f'rule "{rule.name}"' + f" ({rule.origin})" * bool(rule.origin.file),
                    2,
                    f"{side}:",
                )
        page.line(f"  witness: explain {witness_options(change.witness)}")
    page.gap()


def _summary(changes: Sequence[Change]) -> str:
    kinds = Counter(change.kind for change in changes)
    return ", ".join(f"{count:,} of {kind}" for kind, count in kinds.items())


def diff(page: Page, result: Difference, everything: bool = False) -> None:
    changes = result.changes
    _changes(page, changes, everything)
    hidden = f" The first {_ONE_PAGE} are shown; --all shows all." * (
        not everything and len(changes) > _ONE_PAGE
    )
    if changes:
        page.say(f"{counted(len(changes), 'change')}: {_summary(changes)}.{hidden}", style="bold")
    else:
        page.say("No change: the rules treat all traffic alike at every hour.", style="good")
    page.footer(result.notes, result.assumptions)


def diff_each(
    page: Page, outcomes: Sequence[Outcome[Difference]], everything: bool = False
) -> None:
    rows = []
    for one in outcomes:
        if one.result is None:
            rows.append([one.name, "?", f"UNREADABLE: {one.error}"])
            continue
        rows.append([one.name, str(len(one.result.changes)), _summary(one.result.changes)])
        if everything and one.result.changes:
            page.line(f"== {one.name}", "bold")
            _changes(page, one.result.changes, True)
    page.table(["site", "changes", ""], rows)


def loss_words(losses: Sequence[Change]) -> list[str]:
    return [
        f"Loses its throttle ({change_words(change)}): {words}"
        for change in losses
        for words in traffic_words(change)
    ]


def generate(page: Page, result: Generated, losses: Sequence[Change]) -> None:
    for advice in pool_advice(result):
        page.say(advice)
    page.gap()
    template = result.template
    if template.source and template.limit:
        rules = result.rules()
        settings = throttling_words(template) + ", restores too" * template.restores
        page.say(f"{counted(len(rules), 'rule')}, encrypted, each {settings}:", style="bold")
        rows = ([one.name, str(one.source), format_range(*one.target.bounds)] for one in rules)
        page.table(["name", "source", "target"], rows, 2)
    else:
        page.say(
            f"{counted(result.ranges.span_count, 'range')}; --source and --limit make rules "
            "of them:",
            style="bold",
        )
        for span in result.ranges.spans():
            page.line(f"  {format_range(*span)}")
    page.gap()
    if result.replaced:
        page.say(
            f'Rule "{result.replaced.name}" loses only its throttling; its encryption stays '
            "as it is."
        )
        page.say(
            "This traffic loses its throttle:" if losses else "No traffic loses its throttle.",
            style="bold",
        )
        _changes(page, losses, True)
    page.footer(result.notes)


def ranges(result: Generated) -> str:
    return "\n".join(starmap(format_range, result.ranges.spans())) + "\n"


def cidr(result: Generated) -> str:
    spans = result.ranges.spans()
    # A million short strings at once would take several times the memory of their text.
    parts = iter(lambda: cidrs(islice(spans, 1000)), [])
    return "".join(["\n".join(part) + "\n" for part in parts])
