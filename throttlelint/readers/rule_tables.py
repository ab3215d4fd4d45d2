"""Tables of rules: Veeam's exports, and those that people make in their image."""

import re
from collections.abc import Callable, Set
from functools import lru_cache
from typing import Any, NoReturn

from ..model.addresses import WORDS, AddressSet
from ..model.errors import InputError, Origin
from ..model.notation import address_or_none, span_between
from ..model.units import VEEAM_UNITS, is_unit, parse_rate
from ..model.week import ALWAYS, Window, parse_hour_grid, parse_window
from ..model.words import quoted
from . import values
from .batch import Batch, TableFormat
from .entries import Entry, Rank, label, parse_entry
from .table import Row, Table

EXPORT_COMMAND = (
    "Get-VBRNetworkTrafficRule | Export-Csv rules.csv -NoTypeInformation -Encoding UTF8"
)

_ALIASES = {
    "name": "name rule rulename",
    "source": "source sourceip sourcerange sourceiprange",
    "target": "target targetip targetrange targetiprange",
    "sourcestart": "sourceipstart sourcestart sourcestartip",
    "sourceend": "sourceipend sourceend sourceendip",
    "targetstart": "targetipstart targetstart targetstartip",
    "targetend": "targetipend targetend targetendip",
    "throttles": "throttlingenabled throttling",
    "limit": "limit throttlingvalue bandwidth bandwidthlimit maxbandwidth speedlimit throttleto",
    "unit": "throttlingunit unit",
    "windowed": "throttlingwindowenabled",
    "window": "window throttlingwindowoptions throttlingwindow schedule timeperiod hours",
    "days": "days",
    "start": "start starttime",
    "end": "end endtime",
    "enabled": "enabled active",
    "otherwise": "otherwise unthrottleto",
    "encrypt": "encrypt encryptionenabled encryption encrypted",
    "restores": "restores restorethrottlingallowed",
    "imported": "imported",
}
_KEYS = {alias: key for key, aliases in _ALIASES.items() for alias in aliases.split()}
_KEYS |= {alias.replace("target", "destination"): key for alias, key in _KEYS.items()}
_HINTS = {
    "limit": "limit bandwidth speed rate throttle mbps cap",
    "window": "window schedule hours period when",
    "encrypt": "encrypt encrypted encryption",
}
_SETTINGS = {"throttles", "limit", "otherwise", "encrypt"}


def _fits(header: Set[str]) -> bool:
    keys = {_KEYS.get(column) for column in header}
    if "sourcestart" in keys or ({"source", "target"} <= keys and keys & _SETTINGS):
        return True
    return {"name", "otherwise"} <= keys


def refuse_lossy(what: str, origin: Origin) -> NoReturn:
    raise InputError(what, f"Export the rules with: {EXPORT_COMMAND}", origin)


def _side(start: str, end: str) -> AddressSet | values.Unresolved:
    if start.lower() in WORDS and end.lower() in ("", start.lower()):
        return WORDS[start.lower()]
    if start and end:
        return AddressSet(span_between(start, end))
    if not start or address_or_none(start) is not None:
        raise InputError(
            "the range is half empty" if start or end else "the range is empty",
            "Give its first and its last address.",
        )
    return values.address_set(start)


@lru_cache(maxsize=4096)
def veeam_rate(value: str, unit: str) -> float:
    if unit in VEEAM_UNITS and re.fullmatch(r"[1-9][0-9]{0,9}", value):
        return float(int(value) * VEEAM_UNITS[unit])
    if not value:
        raise InputError("throttling is on, but there is no value", "Give the limit and its unit.")
    if unit and not is_unit(unit.replace(" ", "")):
        raise InputError(f"{quoted(unit)} is no known unit", f"Use {', '.join(VEEAM_UNITS)}.")
    return parse_rate(f"{value} {unit}" if value[-1].isdigit() else value)


def _or_error(parse: Callable[[str, str], Any], first: str, second: str) -> Any:
    try:
        return parse(first, second)
    except InputError as error:
        return error


def _window(row: Row, subject: str) -> Window:
    if "windowed" in row and not values.flag(row["windowed"] or "false"):
        return ALWAYS
    written = row["window"]
    if written[:1].isdigit() and ":" not in written:
        return parse_hour_grid(written)
    if written.startswith("Veeam.") or (not written and "windowed" in row):
        refuse_lossy(f"{subject} has a window, but this file does not show its hours", row.origin)
    return parse_window(written) if written else ALWAYS


def _read_rule(row: Row, origin: Origin, rank: Rank) -> Entry:
    subject = label("rules", row["name"])
    simple = {key: row[key] for key in ("name", "otherwise", "encrypt", "restores", "imported")}
    entry = parse_entry("rules", simple, origin, rank)
    fields = entry.fields
    for side in ("source", "target"):
        if side + "start" in row:
            fields[side] = _or_error(_side, row[side + "start"], row[side + "end"])
        elif row[side]:
            fields |= parse_entry("rules", {side: row[side]}, origin, rank).fields
    try:
        if rank is Rank.EXPORT and not row["throttles"] and row["limit"]:
            raise InputError("it does not say whether throttling is on", "Fill in True or False.")
        if "throttles" not in row and (row["limit"], row["unit"]) == ("1", "MbitPerSec"):
            cause = "is what Veeam exports for no throttling, and ThrottlingEnabled is missing"
            refuse_lossy(f"{subject}: 1 MbitPerSec {cause}", origin)
        # Settings that are switched off keep their values, so the flags come first.
        stated = row["throttles"] or row["limit"].lower() in ("none", "unlimited")
        if stated and not values.flag(row["throttles"] or "false"):
            fields |= {"limit": None, "window": ALWAYS}
        elif stated or row["limit"]:
            if row["unit"].isdigit():
                refuse_lossy(
                    f"{subject} has its unit as a number, whose meaning Veeam does not publish",
                    origin,
                )
            fields["limit"] = _or_error(veeam_rate, row["limit"], row["unit"])
            if row["window"] or "windowed" in row:
                fields["window"] = _window(row, subject)
                if rank is Rank.EXPORT:
                    fields["imported"] = fields["window"] != ALWAYS
        elif row["window"]:
            fields["window"] = _window(row, subject)
        if row["enabled"] and not values.flag(row["enabled"]):
            fields |= {"limit": None, "encrypt": False}
    except InputError as error:
        raise error if error.origin.file else error.at(origin, subject) from None
    return entry


def read_rules(table: Table, batch: Batch, rank: Rank = Rank.TABLE) -> None:
    table.rename(_KEYS)
    table.refuse_near_misses(_KEYS.keys() | _ALIASES.keys() | {"id"}, _HINTS)
    table.columns = [column if column in _ALIASES else "" for column in table.columns]
    if "sourcestart" in table.columns and _SETTINGS.isdisjoint(table.columns):
        refuse_lossy("the table has no column for the limit", table.origin)
    if "throttles" in table.columns and "sourcestart" in table.columns:
        rank = Rank.EXPORT
    file, _, sheet, *_ = table.origin
    for row in table.rows("limit", "otherwise"):
        row.pop("", None)
        quote = ",".join([cell if len(cell) < 90 else _shorten(cell) for cell in row.values()])
        if row["days"] or row["start"] or row["end"]:
            hours = f"{row['start']}-{row['end']}" if row["start"] or row["end"] else row["window"]
            row["window"] = f"{row['days']} {hours}".strip()
        batch.add(_read_rule(row, Origin(file, row.origin.line, sheet, quote), rank))


def _shorten(cell: str) -> str:
    return "<168 hours>" if re.match(r"[01],[01],", cell) else cell[:80] + "..."


RULES = TableFormat(_fits, read_rules)
