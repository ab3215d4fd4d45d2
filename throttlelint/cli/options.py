"""Options that commands share, and what is done with them."""

import re
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..api.loading import load
from ..model.errors import InputError, Origin
from ..model.site import Site
from ..model.units import is_unit
from ..model.words import quoted
from .output import Output, tell_beside

Inputs = tuple[str, ...]
Rates = dict[str, str]
Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _by_rule(_context: object, _option: object, given: Sequence[str]) -> dict[str, str]:
    pairs = [one.rpartition("=") for one in given]
    for name, _, rate in pairs:
        if not name.strip():
            remedy = 'Write it as "Internet=225 Mbps".'
            raise InputError(f"{quoted(rate)} names no rule", remedy, Origin("--otherwise"))
    return {name.strip(): rate for name, _, rate in pairs}


otherwise = click.option(
    "--otherwise",
    multiple=True,
    metavar="RULE=RATE",
    callback=_by_rule,
    help='A rule\'s "Unthrottle to" rate, which exports leave out. Repeatable.',
)


def inputs(required: bool = True) -> Decorator:
    metavar = "INPUT..." if required else "[INPUT]..."
    return together(
        click.argument("inputs", nargs=-1, required=required, metavar=metavar), otherwise
    )


def formats(*names: str) -> Decorator:
    """Adds --format and --output, which reach the command as one `output`."""

    def combine(command: Command) -> Command:
        @wraps(command)
        def with_output(chosen_format: str | None, output: str | None, **options: object) -> object:
            return command(output=Output.choose(names, chosen_format, output), **options)

        return with_output

    about = f"Default: by the ending of --output, else {names[0]}."
    return together(
        click.option("--format", "chosen_format", type=choice(*names), help=about),
        click.option("--output", "-o", metavar="FILE", help="Write the result to this file."),
        combine,
    )


def ends(required: bool = False, kinds: str = "A host, a repository, an address") -> Decorator:
    return together(
        click.option(
            "--from", "source", metavar="END", required=required, help=f"{kinds} or internet."
        ),
        click.option("--to", "target", metavar="END", required=required, help="The other end."),
    )


def at(purpose: str) -> Decorator:
    return click.option("--at", metavar="MOMENT", help=f'{purpose}, as in "tue 14:00".')


streams = click.option("--streams", default=1, metavar="N", help="The job's disks or channels.")
split = click.option("--split", type=choice("job", "task"), help="What shares a rule equally.")
each = click.option(
    "--each", is_flag=True, help="Each input, or child of a lone folder, is a site."
)
shared = click.option(
    "--with", "shared", multiple=True, metavar="INPUT", help="Add to every site. Repeatable."
)
everything = click.option("--all", "everything", is_flag=True, help="Shorten nothing in the text.")


def read_site(paths: Sequence[str], rates: dict[str, str], **logs: Any) -> Site:
    for path in paths:
        if (is_unit(path) or re.fullmatch(r"\d\d?:\d\d[-\d:]*", path)) and not Path(path).exists():
            remedy = 'Put quotes around a value that has a space, as in --rate "6 MB/s".'
            raise InputError(f"{quoted(path)} stands where an input is expected", remedy)
    site = load(*paths, otherwise=rates, **logs)
    tell_beside(site.notes)
    return site
