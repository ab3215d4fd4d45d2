"""The commands that prepare a change."""

from functools import partial
from typing import Any

import click

from ..api import changing
from ..engine.generate import pool_advice
from ..engine.presets import PRESETS
from ..writers import change_text, forecast_text, json_results
from . import options
from .options import Inputs, Rates, read_site
from .output import Output, tell_beside


@click.command(short_help="What is the lowest limit that meets the deadlines?")
@click.option(
    "--rule", metavar="NAME", help="The rule to vary. Default: the one that the jobs meet."
)
@click.option(
    "--vary",
    type=options.choice("limit", "otherwise"),
    default="limit",
    help="The limit inside its window (the default), or the one outside.",
)
@options.ends()
@click.option("--size", metavar="SIZE", help='What one more job sends, as in "500 GB".')
@click.option("--start", metavar="WHEN", help='When it starts, as in "mon-fri 22:00".')
@click.option("--deadline", metavar="WHEN", help="When it must be done, as in 06:00 or 8h.")
@options.streams
@options.inputs(required=False)
@options.formats("text", "json")
def plan(inputs: Inputs, otherwise: Rates, output: Output, **question: Any) -> None:
    """Find the lowest value of a rule's limit at which every deadline is met.

    \b
    Example:
      throttlelint plan --size "500 GB" --start 22:00 --deadline 06:00
    """
    site = read_site(inputs, otherwise)
    result = changing.plan(site, **question)
    output.deliver(result, site.files, forecast_text.plan, json=json_results.plan)


@click.command(short_help="Which explicit rules cover the non-private ranges?")
@click.option("--source", multiple=True, metavar="ADDRESSES", help="The rules' source. Repeatable.")
@click.option("--limit", metavar="RATE", help='The limit of each rule, as in "100 Mbps".')
@click.option("--window", metavar="HOURS", help='When they throttle, as in "mon-fri 08:00-18:00".')
@click.option("--name", metavar="NAME", help="What the rules' names start with.")
@click.option("--replace", metavar="RULE", help="Take over this rule's throttling and settings.")
@click.option(
    "--preset",
    type=options.choice(*PRESETS),
    default="local",
    help="What to leave out: the private blocks; also CGNAT, loopback and link-local (the "
    "default); or all that IANA marks as not globally reachable.",
)
@click.option(
    "--exclude", multiple=True, metavar="ADDRESSES|FILE", help="Leave these out too. Repeatable."
)
@click.option(
    "--target",
    multiple=True,
    metavar="ADDRESSES|FILE",
    help="Cover these, not a preset. Repeatable.",
)
@click.option(
    "--service",
    "services",
    multiple=True,
    metavar="NAME",
    help="Of an AWS or Azure list, only this.",
)
@click.option(
    "--region", "regions", multiple=True, metavar="NAME", help="Of such a list, only this region."
)
@click.option(
    "--max-rules", type=int, metavar="N", help="Bridge the smallest gaps until N rules will do."
)
@options.inputs(required=False)
@options.formats("text", "json", "yaml", "csv", "powershell", "ranges", "cidr")
def generate(inputs: Inputs, otherwise: Rates, output: Output, **wanted: Any) -> None:
    """Write explicit range rules for the addresses that are not private. No server is changed.

    \b
    Example:
      throttlelint generate rules.csv --replace Internet --source 10.1.0.0/24 \\
        --output change.ps1
    """
    from ..writers import powershell, site_file, veeam_csv
    from ..writers.site_document import rules_document

    site = read_site(inputs, otherwise)
    result = changing.generate(site, **wanted)
    losses = result.losses() if result.replaced else []
    lists = changing.address_files(wanted["source"] + wanted["target"] + wanted["exclude"])
    output.deliver(
        result,
        [*site.files, *lists],
        partial(change_text.generate, losses=losses),
        json=lambda made: site_file.as_json(rules_document(made.rules_to_set())),
        yaml=lambda made: site_file.as_yaml(rules_document(made.rules_to_set())),
        csv=lambda made: veeam_csv.rules_csv(made.rules_to_set()),
        powershell=partial(powershell.change_script, losses=losses),
        ranges=change_text.ranges,
        cidr=change_text.cidr,
    )
    if output.format != "text":
        tell_beside([*pool_advice(result), *change_text.loss_words(losses), *result.notes])
