"""The commands that get data in and out."""

import os
import sys
from typing import Any

import click

from ..api import fetching
from ..model.errors import InputError
from ..model.words import counted
from . import options
from .options import Inputs, Rates, read_site
from .output import Output, tell

PASSWORD_VARIABLE = "THROTTLELINT_PASSWORD"


@click.command(short_help="What was read?")
@options.inputs()
@options.formats("yaml", "json", "xlsx", "text")
def convert(inputs: Inputs, otherwise: Rates, output: Output) -> None:
    """Write all inputs as one site file or workbook, with the gaps to fill in marked.

    \b
    Example:
      throttlelint convert veeam-export --output site.xlsx
    """
    from ..writers import site_file, workbook
    from ..writers.site_document import site_document

    if output.format == "xlsx" and not output.path and sys.stdout.isatty():
        raise InputError("a workbook is no text", "Name it, as in --output site.xlsx.")
    site = read_site(inputs, otherwise)
    site.require_readable_rules()
    document = site_document(site)
    if output.format == "xlsx":
        output.data(workbook.site_workbook(document), site.files)
    else:
        write = site_file.as_json if output.format == "json" else site_file.as_yaml
        output.data(write(document), site.files)
    if document.gaps:
        tell(f"Marked {counted(document.gaps, 'gap')} to fill in.")


@click.command(short_help="Print a PowerShell script that exports a server.")
@click.option("--output", "-o", metavar="FILE", help="Write the script to this file.")
def collector(output: str | None) -> None:
    """Print a read-only PowerShell script that exports a Veeam server into one folder.

    \b
    Example:
      throttlelint collector --output collect.ps1
    """
    from ..writers import powershell

    Output.choose(["powershell"], None, output).data(powershell.collector())


@click.command(short_help="Read a Veeam server's REST API into a folder.")
@click.option("--server", required=True, metavar="NAME[:PORT]", help="The port is 9419 by default.")
@click.option(
    "--user", required=True, metavar="NAME", help="An account that may read the settings."
)
@click.option("--ca-file", metavar="FILE", help="Trust this authority, not the system's store.")
@click.option(
    "--fingerprint", metavar="HEX", help="Trust just this certificate (SHA-256 or SHA-1)."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.01, 3600),
    default=60,
    metavar="SECONDS",
    help="For each request. Default: 60.",
)
@click.option(
    "--output", "-o", "folder", required=True, metavar="FOLDER", help="A new or empty folder."
)
def fetch(**connection: Any) -> None:
    """Save a server's rules, components and jobs. It only reads, and logs in and out.

    The password comes from THROTTLELINT_PASSWORD, or else from a prompt.

    \b
    Example:
      throttlelint fetch --server vbr01 --user audit --output veeam-export
    """
    password = os.environ.get(PASSWORD_VARIABLE)
    if not password and not sys.stdin.isatty():
        raise InputError(
            "there is no terminal to ask for the password", f"Set {PASSWORD_VARIABLE}."
        )
    password = password or click.prompt("Password", hide_input=True, err=True)
    files = fetching.fetch(password=password, **connection)
    tell(
        f"Wrote {counted(len(files), 'file')} into {connection['folder']}. The API gives no "
        "addresses, tenants or quota mode: add a list of hosts, or use `throttlelint collector`."
    )
