"""The template engine, which escapes every value that goes into a page."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..model import units, week, words
from ..model.errors import Origin
from ..model.version import __version__
from . import phrases
from .page import visible


def _with_code(text: str) -> Markup:
    """Shows our own `commands` as code. Backticks in a user's name stay as they are."""
    parts = re.split(
        r"`((?:throttlelint |ipconfig )[^`]*|any|internet|ignore|expect)`", visible(text)
    )
    return Markup().join(
        Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in enumerate(parts)
    )


def _without_folder(origin: Origin) -> str:
    """A page is handed on, and how its author files things is not its reader's business."""
    return str(origin._replace(file=Path(origin.file).name))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__ or ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.globals |= {"phrases": phrases, "units": units, "week": week, "words": words}
    environment.filters |= {"with_code": _with_code, "without_folder": _without_folder}
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(version=__version__, **values) + "\n"
