"""Rules in the layout of Veeam's `Export-Csv`."""

from collections.abc import Iterable

from ..engine.veeam_form import range_ends, single_limit_rules, whole_rate
from ..model.site import Rule
from ..model.week import ALWAYS, format_hour_grid
from .csv_results import Row, table

_COLUMNS = (
    *("SourceIPStart", "SourceIPEnd", "TargetIPStart", "TargetIPEnd", "EncryptionEnabled"),
    *("ThrottlingEnabled", "ThrottlingUnit", "ThrottlingValue", "ThrottlingWindowEnabled"),
    *("ThrottlingWindowOptions", "RestoreThrottlingAllowed", "Name"),
)


def _row(rule: Rule) -> Row:
    value, unit = whole_rate(rule.limit) if rule.limit else (1, "MbitPerSec")
    return (
        *(*range_ends(rule.source), *range_ends(rule.target), rule.encrypt),
        *(rule.limit is not None, unit, value, rule.window != ALWAYS),
        *(format_hour_grid(rule.window), rule.restores, rule.name),
    )


def rules_csv(rules: Iterable[Rule]) -> str:
    return table(_COLUMNS, [_row(one) for rule in rules for one in single_limit_rules(rule, False)])
