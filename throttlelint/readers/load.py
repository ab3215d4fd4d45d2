"""All inputs into one site."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..model.directory import find
from ..model.errors import InputError, Origin
from ..model.site import Site
from ..model.week import ALWAYS
from ..model.words import counted, listed, quoted
from . import values
from .batch import Batch
from .build import build
from .entries import reading
from .files import PathLike, find_sources
from .logs import Progress
from .merge import merge
from .recognise import read_source
from .rule_tables import EXPORT_COMMAND
from .veeam_join import join_components


def site_name(path: PathLike) -> str:
    full = Path(path).resolve()
    return "stdin" if path == "-" else full.name if full.is_dir() else full.stem


def read_inputs(inputs: Sequence[PathLike], log_progress: Progress | None = None) -> Site:
    """Logs among the inputs are read only given `log_progress`."""
    batch = Batch()
    read: list[str] = []
    passed: list[str] = []
    for source in find_sources(inputs):
        (read if read_source(source, batch, log_progress) else passed).append(source.path)
    join_components(batch)
    if passed:
        names = listed([Path(path).name for path in passed])
        batch.notes.append(
            f"Passed over {counted(len(passed), 'file')} of no known format: {names}."
        )
    usable = any(one.kind != "settings" or one.fields.keys() - {"version"} for one in batch.entries)
    if inputs and not usable and not batch.logs:
        raise InputError(
            "there is nothing usable here: no rule, host, subnet or job",
            f"To export the rules, run: {EXPORT_COMMAND}",
            Origin(", ".join(map(str, inputs))),
        )
    site = build(merge(batch.entries))
    name = site_name(inputs[0]) if inputs else "site"
    clues = tuple(batch.clues) if batch.logs else None
    return replace(site, name=name, files=tuple(read), notes=tuple(batch.notes), clues=clues)


def with_otherwise(site: Site, rates: Mapping[str, str]) -> Site:
    """The site with "Unthrottle to" values, which no export holds."""
    rules = {id(rule): rule for rule in site.rules}
    for name, rate in rates.items():
        if any(broken.name.casefold() == name.casefold() for broken in site.broken_rules):
            continue
        with reading(Origin("--otherwise")):
            rule = find(name, site.rules, "rule")
            if rule.limit is None or rule.window == ALWAYS:
                when = "never throttles" if rule.limit is None else "throttles at all hours"
                raise InputError(
                    f"rule {quoted(rule.name)} {when}, so the value would never hold",
                    "Leave the option out, or give the rule a limit and a window in a site file.",
                )
            rules[id(rule)] = replace(rule, otherwise=values.rate(rate), otherwise_unknown=False)
    return replace(site, rules=tuple(rules.values())) if rates else site
