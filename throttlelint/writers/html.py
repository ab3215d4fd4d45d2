"""The template engine, which escapes every value that goes into a page."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..model import units, week, words
from ..model.version import __version__
from . import phrases
from .page import visible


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
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(version=__version__, **values) + "\n"
