"""A baseline: the JSON of an earlier `lint`, whose findings are accepted."""

from collections import defaultdict
from typing import NamedTuple

from ..model.errors import InputError
from .files import Source, decode
from .tree import Record, parse_json


class Accepted(NamedTuple):
    site: str
    check: str
    subject: str
    severity: str


class Baseline(NamedTuple):
    findings: list[Accepted]
    several_sites: bool
    """A baseline of one site holds for it under any name, since exports get dated names."""

    def by_site(self) -> dict[str, list[Accepted]]:
        """By the site's name in lower case. Any other name gives an empty list."""
        grouped: dict[str, list[Accepted]] = defaultdict(list)
        for one in self.findings:
            grouped[one.site.casefold()].append(one)
        return grouped


def read_baseline(path: str) -> Baseline:
    source = Source(path)
    remedy = "Write one with `throttlelint lint INPUT --format json --output baseline.json`."
    try:
        tree = parse_json(decode(source.read()).text, source.origin)
    except InputError as error:
        raise InputError(error.cause, remedy, error.origin) from None
    if not isinstance(tree, Record) or not isinstance(tree.get("findings"), list):
        raise InputError("this is no baseline, for it has no findings", remedy, source.origin)
    if tree.text("version") not in ("", "1"):
        raise InputError(
            "a later release wrote this baseline", "Upgrade throttlelint.", source.origin
        )
    findings = [Accepted(*map(one.text, Accepted._fields)) for one in tree.records("findings")]
    return Baseline(findings, "sites" in tree or len({one.site for one in findings}) > 1)
