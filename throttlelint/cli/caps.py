"""The commands about speed."""

import os
from functools import partial
from typing import Any

import click

from ..api import caps
from ..api.arguments import moment
from ..readers.files import find_sources
from ..writers import caps_text, csv_results, forecast_text, json_results
from . import options
from .options import Inputs, Rates, read_site
from .output import Output, progress_bar, tell_beside

_WORTH_A_BAR = 20 * 2**20


@click.command(short_help="Which rules meet this flow, and which just miss?")
@options.ends(True, "A host, a repository, an address, a subnet")
@click.option("--restore", is_flag=True, help="The flow is a restore.")
@options.at("Lead with this moment")
@options.inputs()
@options.formats("text", "json")
def explain(inputs: Inputs, otherwise: Rates, output: Output, at: str | None, **flow: Any) -> None:
    """Show the rules that meet one flow and why, the near misses, and the week's limits.

    \b
    Example:
      throttlelint explain rules.csv --from 10.1.0.10 --to internet
    """
    site, when = read_site(inputs, otherwise), moment(at)
    result = caps.explain(site, **flow)
    output.deliver(
        result, site.files, partial(caps_text.explain, at=when), json=json_results.explain
    )


@click.command(short_help="The same for many flows.")
@click.option("--flows", metavar="FILE", help="A table with the columns from and to.")
@options.at("Give the limit then, not the week's lowest")
@options.inputs()
@options.formats("text", "json", "csv")
def match(
    inputs: Inputs, otherwise: Rates, output: Output, flows: str | None, at: str | None
) -> None:
    """List the rules and the limit of many flows.

    Without --flows they are the jobs' flows, else the subnets or the hosts pair by pair.

    \b
    Example:
      throttlelint match rules.csv --flows flows.csv --output result.csv
    """
    site = read_site(inputs, otherwise)
    result, read = caps.match(site, flows, at=at), [*site.files, flows or ""]
    output.deliver(result, read, caps_text.match, json=json_results.match, csv=csv_results.match)
    if not output.has_room_for_notes:
        tell_beside(result.notes, result.assumptions)


@click.command(short_help="What cap does each job and stream get?")
@options.at("Only this moment")
@click.option("--job", "jobs", multiple=True, metavar="NAME", help="Only this job. Repeatable.")
@click.option("--scheduled", is_flag=True, help="Only the jobs that the forecast has running --at.")
@options.split
@options.ends()
@options.streams
@click.option("--concurrent", default=1, metavar="N", help="So many jobs with those ends.")
@options.inputs()
@options.formats("text", "json", "csv")
def predict(inputs: Inputs, otherwise: Rates, output: Output, **question: Any) -> None:
    """Give every job's and stream's cap, together and alone, with the sum behind it.

    The jobs are the site's, or those that --from and --to describe.

    \b
    Example:
      throttlelint predict rules.csv --from 10.1.0.10 --to internet --concurrent 2
    """
    site = read_site(inputs, otherwise)
    result = caps.predict(site, **question)
    output.deliver(
        result, site.files, caps_text.predict, json=json_results.predict, csv=csv_results.predict
    )
    if not output.has_room_for_notes:
        tell_beside(result.notes, result.assumptions)


@click.command(short_help="When does each run finish?")
@options.split
@options.inputs()
@options.formats("text", "json", "csv")
def forecast(inputs: Inputs, otherwise: Rates, output: Output, **question: Any) -> None:
    """Run the week's schedule: when each run ends, and what held it back.

    \b
    Example:
      throttlelint forecast rules.csv hosts.csv jobs.csv
    """
    site = read_site(inputs, otherwise)
    week = caps.forecast(site, **question)
    output.deliver(
        week,
        site.files,
        forecast_text.forecast,
        json=json_results.forecast,
        csv=csv_results.forecast,
    )
    if not output.has_room_for_notes:
        left_out = [f"Left out {job}: {reason}." for job, reason in week.left_out]
        tell_beside(left_out + week.notes, week.assumptions)


@click.command(short_help="Why is it this slow?")
@click.option(
    "--rate",
    metavar="RATE",
    help='What the job transferred, as in "5-7 MB/s". Not the console\'s Processing rate, '
    "which counts data before compression.",
)
@click.option("--transferred", metavar="SIZE", help="The console's Transferred figure.")
@click.option("--duration", metavar="TIME", help="How long that took, as in 30m or 01:30:00.")
@options.ends()
@options.streams
@options.at("When it was slow")
@options.inputs(required=False)
@options.formats("text", "json")
def diagnose(inputs: Inputs, otherwise: Rates, output: Output, **observed: Any) -> None:
    """Rank the limits that explain a job's rate. Veeam's logs may be among the inputs.

    \b
    Example:
      throttlelint diagnose rules.csv --from 10.2.0.3 --to 10.2.0.9 --rate "6 MB/s"
    """
    files = [source.path for source in find_sources(inputs) if os.path.isfile(source.path)]  # noqa: PTH113
    total, read = sum(map(os.path.getsize, files)), 0
    with progress_bar("Reading logs") as advance:

        def count(size: int) -> None:
            nonlocal read
            read += size
            if total > _WORTH_A_BAR:
                advance(read, total)

        site = read_site(inputs, otherwise, logs=True, progress=count)
    result = caps.diagnose(site, **observed)
    output.deliver(result, site.files, caps_text.diagnose, json=json_results.diagnose)
