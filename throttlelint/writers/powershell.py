"""The PowerShell scripts. They are pure ASCII, which 5.1 and 7 read alike."""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files

from ..engine.diff import Change
from ..engine.generate import Generated
from ..engine.veeam_form import range_ends, rectangles, single_limit_rules, whole_rate
from ..model.site import Rule
from ..model.week import ALWAYS, format_hour_grid
from .change_text import loss_words
from .page import in_ascii
from .phrases import throttling_words


def _template(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("ascii")


def collector() -> str:
    return _template("collector.ps1")


def _literal(value: object) -> str:
    """PowerShell takes curly quotes for quotes too, so all but plain ASCII goes in by number."""
    if isinstance(value, bool):
        return f"${str(value).lower()}"
    if not isinstance(value, str):
        return str(value)
    parts = re.split(r"([^ -~]+)", value)
    pieces = []
    for number, part in enumerate(parts):
        if number % 2:
            units = part.encode("utf-16-be").hex(" ", 2).split()
            pieces += [f"[char]0x{unit}" for unit in units]
        elif part or not number:
            pieces.append("'" + part.replace("'", "''") + "'")
    return " + ".join(pieces)


def _settings(rule: Rule) -> list[Mapping[str, object]]:
    """A rule as lines of keys and values."""
    ends = dict(zip(("SourceIPStart", "SourceIPEnd"), range_ends(rule.source), strict=True))
    far = dict(zip(("TargetIPStart", "TargetIPEnd"), range_ends(rule.target), strict=True))
    value, unit = whole_rate(rule.limit) if rule.limit else (0, "MbitPerSec")
    lines: list[Mapping[str, object]] = [{"Name": rule.name}, ends, far]
    lines.append({"Value": value, "Unit": unit, "Encrypt": rule.encrypt, "Restores": rule.restores})
    if rule.window != ALWAYS:
        lines.append({"Hours": format_hour_grid(rule.window).replace(",", "")})
    return lines


def _new_settings(rule: Rule, existing: bool) -> list[Mapping[str, object]]:
    lines = _settings(rule)
    if rule.window != ALWAYS:
        keys = ("FromDay", "ToDay", "FromHour", "ToHour")
        lines.insert(-1, dict(zip(keys, next(rectangles(rule.window))[:4], strict=True)))
    return [*lines, {"InExport": True}] if existing else lines


def _table(lines: Sequence[Mapping[str, object]], margin: str) -> str:
    body = ("; ".join(f"{k} = {_literal(v)}" for k, v in line.items()) for line in lines)
    return "@{\n" + "".join(f"{margin}    {line}\n" for line in body) + margin + "}"


def change_script(generated: Generated, losses: Sequence[Change]) -> str:
    old = generated.replaced
    wanted = generated.rules_to_set()[bool(old) :]
    new = [part for rule in wanted for part in single_limit_rules(rule, True)]
    known = {rule.name for rule in generated.site.rules}
    # No name goes into a comment, where it could end the comment and run as code.
    about = [f"Each range is a pool of its own, with {throttling_words(generated.template)}."]
    if old and old.otherwise_unknown:
        about.append(
            'If the old rule has an "Unthrottle to" value, which exports hide, it is lost.'
        )
    about += loss_words(losses)
    tables = (f"    {_table(_new_settings(rule, rule.name in known), '    ')}\n" for rule in new)
    data = [
        *(f"# {in_ascii(line)}" for line in about),
        f"$OldRule = {_table(_settings(old), '') if old else '$null'}",
        f"$NewRules = @(\n{''.join(tables)})",
    ]
    return _template("change_rules.ps1").replace("# RULES\n", "\n".join(data) + "\n")
