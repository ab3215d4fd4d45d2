"""The commands that audit."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from ..api import auditing, each
from ..checks.finding import SEVERITIES
from ..checks.registry import CHECK_IDS, get_check
from ..checks.runner import LintResult
from ..model.errors import InputError
from ..model.outcome import Outcome
from ..readers.files import find_sources
from ..readers.load import with_otherwise
from ..writers import change_text, csv_results, json_results, junit, lint_text, sarif
from . import options
from .options import Inputs, Rates, read_site
from .output import Output, progress_bar, tell, tell_beside


def _exit_code(outcomes: Sequence[Outcome[Any]], failing: bool) -> int:
    for one in outcomes:
        if one.error:
            tell(f"site {one.name}: {one.error}", "error")
    return 2 if any(one.error for one in outcomes) else int(failing)


def _files_read(outcomes: Sequence[Outcome[LintResult]], unread: Sequence[str]) -> list[str]:
    """An unreadable file is an input too, and as much worth keeping."""
    read = [path for one in outcomes if one.result for path in one.result.site.files]
    return [*read, *(one.error.origin.file for one in outcomes if one.error), *unread]


@click.command(short_help="What is wrong?")
@click.option(
    "--fail-on",
    type=options.choice(*SEVERITIES, "never"),
    default="error",
    help="Exit with 1 on a finding this severe. Default: error.",
)
@click.option("--select", multiple=True, metavar="CHECK,...", help="Run only these checks.")
@click.option("--ignore", multiple=True, metavar="CHECK,...", help="Leave these checks out.")
@click.option("--baseline", metavar="FILE", help="Hide the findings of an earlier --format json.")
@options.everything
@options.each
@options.shared
@options.inputs()
@options.formats("text", "json", "csv", "junit", "sarif")
def lint(
    inputs: Inputs,
    otherwise: Rates,
    output: Output,
    shared: Inputs,
    fail_on: str,
    everything: bool,
    **chosen: Any,
) -> int:
    """Audit the rules exactly, over all addresses and hours, with a remedy for each finding.

    \b
    Example:
      throttlelint lint rules.csv hosts.csv
    """
    several = chosen.pop("each")
    if several:
        besides = [output.path] if output.path else []
        with progress_bar("Sites") as advance:
            outcomes = each.lint_each(
                *inputs,
                shared=shared,
                otherwise=otherwise,
                besides=besides,
                progress=advance,
                **chosen,
            )
    else:
        site = read_site((*inputs, *shared), otherwise)
        outcomes = [Outcome(site.name, auditing.lint(site, **chosen))]
    results = [one.result for one in outcomes if one.result]
    read = _files_read(outcomes, [*inputs, *shared, chosen["baseline"] or ""])
    output.deliver(
        outcomes,
        read,
        partial(lint_text.lint_each if several else lint_text.lint, everything=everything),
        json=partial(json_results.lint, each=several),
        csv=csv_results.lint,
        junit=partial(junit.lint, fail_on=fail_on),
        sarif=sarif.lint,
    )
    if not (output.has_room_for_notes or several):
        tell_beside(results[0].notes, results[0].assumptions)
    return _exit_code(outcomes, any(result.fails(fail_on) for result in results))


@click.command(short_help="What does this change do?")
@click.argument("old")
@click.argument("new")
@options.everything
@click.option("--each", "several", is_flag=True, help="Pair the children of two folders by name.")
@options.shared
@options.otherwise
@options.formats("text", "json")
def diff(
    old: str,
    new: str,
    otherwise: Rates,
    output: Output,
    shared: Inputs,
    everything: bool,
    several: bool,
) -> int:
    """Show the traffic whose limit, encryption, restore handling or pool changes, and when.

    Rules that are only renamed, reordered, reversed or in another unit are no change.

    \b
    Example:
      throttlelint diff last-quarter.csv rules.csv
    """
    if several:
        with progress_bar("Sites") as advance:
            outcomes = each.diff_each(
                old, new, shared=shared, otherwise=otherwise, progress=advance
            )
        read = [source.path for source in find_sources([old, new, *shared])]
        text = partial(change_text.diff_each, everything=everything)
        output.deliver(outcomes, read, text, json=json_results.diff_each)
        return _exit_code(outcomes, any(one.result and one.result.changes for one in outcomes))
    sites = [read_site((side, *shared), {}) for side in (old, new)]
    for name, rate in otherwise.items():
        # A rule may have its window on one side only.
        refusals = []
        for side, site in enumerate(sites):
            try:
                sites[side] = with_otherwise(site, {name: rate})
            except InputError as error:
                refusals.append(error)
        if len(refusals) == len(sites):
            raise refusals[-1]
    result, read = auditing.diff(*sites), [*sites[0].files, *sites[1].files]
    output.deliver(
        result, read, partial(change_text.diff, everything=everything), json=json_results.diff
    )
    return int(bool(result.changes))


@click.command(short_help="All of it on one page.")
@click.option(
    "--each", "several", is_flag=True, help="A page for each input, or child of a lone folder."
)
@options.shared
@options.inputs()
@click.option(
    "--output", "-o", metavar="PATH", help="The page to write or, with --each, the folder."
)
def report(
    inputs: Inputs, otherwise: Rates, output: str | None, shared: Inputs, several: bool
) -> int:
    """Write one HTML page that opens offline: findings, rules, caps and the week's runs.

    \b
    Example:
      throttlelint report rules.csv hosts.csv jobs.csv --output report.html
    """
    if several:
        if not output:
            raise InputError("--each writes a folder", "Name it with --output.")
        with progress_bar("Sites") as advance:
            outcomes = each.report_each(
                *inputs, folder=output, shared=shared, otherwise=otherwise, progress=advance
            )
        tell(f"Wrote a page for each site, index.html and summary.xlsx into {output}.")
        return _exit_code(outcomes, False)
    if not output and sys.stdout.isatty():
        raise InputError("the report is an HTML page", "Name it, as in --output report.html.")
    site = read_site((*inputs, *shared), otherwise)
    Output.choose(["html"], None, output).data(auditing.report(site), site.files)
    return 0


@click.command(short_help="What is checked, and why?")
@click.argument("check", required=False, metavar="[ID]")
@options.formats("text", "json")
def checks(check: str | None, output: Output) -> None:
    """List the checks of `lint`, or show one with an example.

    \b
    Example:
      throttlelint checks shadowed-rule
    """
    listed = list(map(get_check, [check] if check else CHECK_IDS))
    output.deliver(listed, (), lint_text.checks, json=json_results.checks)
